// Checks the sign-in before anything is sent, so that what was typed is never lost.

export function showTrouble(id) {
  for (const each of ["signed-out", "unreachable"]) {
    document.getElementById(each).hidden = each !== id;
  }
}

// Also renews the forms' tokens, which change when someone signs in again in another tab.
export async function isSignedIn() {
  try {
    const reply = await fetch(document.body.dataset.session, { redirect: "manual" });
    if (!reply.ok) {
      showTrouble(reply.type === "opaqueredirect" ? "signed-out" : "unreachable");
      return false;
    }
    const { token } = await reply.json();
    for (const input of document.getElementsByName("csrfmiddlewaretoken")) input.value = token;
    showTrouble(null);
    return true;
  } catch {
    showTrouble("unreachable");
    return false;
  }
}

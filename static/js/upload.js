// A browser sends a file's name without its folders, so each path goes in a field of its own.

const folder = document.querySelector("[name=folder]");

folder.form.addEventListener("formdata", ({ formData }) => {
  for (const file of folder.files) formData.append("path", file.webkitRelativePath);
});

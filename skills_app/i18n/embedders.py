"""Why an embedder, the model that compares messages by meaning, could not be used."""

from django.utils.translation import gettext_lazy as _

from skills_app.i18n import Sentences

SENTENCES: Sentences = {
    "embedder_unknown": _(
        "There is no embedder called “%(name)s”. Use %(default)s, another model that fastembed "
        "lists, folder:PATH, openai:MODEL or none."
    ),
    "embedder_not_downloaded": _(
        "The embedder %(name)s could not be downloaded. Check the connection to Hugging Face and "
        "try again, or set the embedder to “none” to match on spelling alone."
    ),
    "embedder_not_loaded": _("The embedder %(name)s could not be loaded: %(detail)s"),
    "embedder_folder_empty": _(
        "There is no embedder in %(path)s. The folder needs tokenizer.json, tokenizer_config.json, "
        "and model.onnx or onnx/model.onnx."
    ),
    "embedder_pooling_unknown": _(
        "%(path)s asks for the pooling “%(pooling)s”. Only mean, CLS and last-token pooling work."
    ),
    "embedder_needs_server": _(
        "The embedder %(name)s runs on a model server, and none is set for it. Choose one in the "
        "router settings or, for a command, set OPENAI_BASE_URL."
    ),
    "embedder_server_failed": _("The server for the embedder %(name)s did not answer: %(detail)s"),
    "embedder_bad_reply": _(
        "The server's answer for the embedder %(name)s was not one vector for each text. Check "
        "its address, and that this is an embedding model."
    ),
    "embedder_changed": _(
        "The model behind the embedder's name has changed, so its saved vectors no longer fit. "
        "Delete %(path)s and try again."
    ),
    "embedder_cache_unusable": _(
        "The saved vectors in %(path)s cannot be used (%(detail)s). Check that the folder can be "
        "written to. The file is safe to delete."
    ),
}

"""The Django project: settings, URLs, WSGI, Celery and the command line."""

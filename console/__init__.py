"""The Django project: settings, URLs, WSGI, Celery and the command line."""

from console.celery import app as celery_app

__all__ = ["celery_app"]

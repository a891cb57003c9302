import os
import ssl

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "console.settings")

app = Celery("console")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
# Celery's current app is per thread, and requests are served on threads of their own.
app.set_default()

_IN_MEMORY = {"polling_interval": 0.05}
_OVER_A_NETWORK = {
    "socket_connect_timeout": 3,
    "socket_timeout": 10,
    "socket_keepalive": True,
    # A sender gives up at once, since the job's row is announced again later.
    "max_retries": 0,
}


@app.on_after_configure.connect  # type: ignore[untyped-decorator]
def _fit_the_broker(sender: Celery, **_: object) -> None:
    conf = sender.conf
    is_in_memory = conf.broker_url == "memory://"
    conf.broker_transport_options.update(_IN_MEMORY if is_in_memory else _OVER_A_NETWORK)
    if conf.broker_url.lower().startswith("rediss://"):
        # Celery would check nothing. Options in the address replace these, and redis-py checks both
        # unless they say otherwise.
        conf.broker_use_ssl = {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True}
    # A worker waits out an outage of any length, and goes on with its jobs meanwhile.
    conf.broker_connection_max_retries = None
    conf.broker_connection_retry_on_startup = True
    conf.worker_cancel_long_running_tasks_on_connection_loss = False
    conf.worker_enable_remote_control = False
    # A busy worker leaves messages to the others.
    conf.worker_disable_prefetch = conf.broker_url.startswith("redis")

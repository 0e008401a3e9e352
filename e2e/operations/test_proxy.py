"""Polder behind a real nginx, with examples/proxy/nginx.conf."""

import http.client
import json
import os
import ssl
import subprocess
import urllib.request
from pathlib import Path
from types import SimpleNamespace

import pytest
from prometheus_client.openmetrics.parser import text_string_to_metric_families

import demo_loop
from api import Api, Refused
from processes import Process, free_port

EXAMPLE = Path(__file__).parents[2] / "examples/proxy/nginx.conf"
# On loopback too, but not the proxy's address.
CLIENT = "127.0.0.2"
AROUND_THE_EXAMPLE = """
    daemon off; pid nginx.pid; error_log stderr notice;
    events {}
    http {
        access_log off;
        client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path fastcgi;
        scgi_temp_path scgi; uwsgi_temp_path uwsgi;
        include polder.conf;
    }
"""


class FromClient(urllib.request.HTTPSHandler):
    def __init__(self, certificate):
        super().__init__()
        self.trust = ssl.create_default_context(cafile=certificate)

    def https_open(self, request):
        options = {"context": self.trust, "source_address": (CLIENT, 0)}
        return self.do_open(http.client.HTTPSConnection, request, **options)


def nginx(folder, port, upstream):
    certificate = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
    certificate += " -subj /CN=polder -addext subjectAltName=IP:127.0.0.1"
    certificate += " -keyout key.pem -out certificate.pem"
    subprocess.run(certificate.split(), cwd=folder, check=True, capture_output=True)
    site = EXAMPLE.read_text()
    for theirs, ours in {
        "listen 443": f"listen 127.0.0.1:{port}",
        "127.0.0.1:8080": upstream,
        "/etc/polder": folder,
        "/var/log/nginx": folder,
    }.items():
        assert theirs in site
        site = site.replace(theirs, str(ours))
    (folder / "polder.conf").write_text(site)
    (folder / "nginx.conf").write_text(AROUND_THE_EXAMPLE)
    # Otherwise root's nginx turns into a user who cannot reach the folder.
    user = "user root;" if os.getuid() == 0 else ""
    command = [os.environ["POLDER_NGINX"], "-p", folder, "-e", "stderr", "-g", user]
    return Process([*command, "-c", folder / "nginx.conf"], folder / "nginx.log", {})


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """After the loop has been run over https."""
    folder = tmp_path_factory.mktemp("proxy")
    port, upstream = free_port(), f"127.0.0.1:{free_port()}"
    origin = f"https://127.0.0.1:{port}"
    flags = ["--public-url", origin, "--trusted-proxy", "127.0.0.1", "--log-format", "json"]
    # Only stderr is the log.
    apart = ["sh", "-c", 'exec "$@" 2>stderr', "sh", os.environ["POLDER_BIN"]]
    serve = [*apart, "serve", "--listen", upstream, "--data-dir", folder / "data", *flags]
    with Process(serve, folder / "stdout", {}) as server, nginx(folder, port, upstream) as proxy:
        proxy.awaits("start worker process")
        link = server.setup_link()
        Api.set_up(link, FromClient(folder / "certificate.pem"))
        api = Api(origin, FromClient(folder / "certificate.pem"))
        api.headers |= {"origin": origin, "x-forwarded-for": "203.0.113.7"}
        dev = demo_loop.in_folder(api.sign_in(), folder)
        yield SimpleNamespace(
            api=api, dev=dev, link=link, folder=folder, direct=Api(f"http://{upstream}")
        )


def test_the_first_link_leads_through_the_proxy(site):
    assert site.link.startswith(f"{site.api.origin}/setup#")


def test_the_web_app_is_served(site):
    demo_loop.check_web_app(site.api)


def test_a_browser_is_kept_to_https(site):
    assert [cookie.secure for cookie in site.api.cookies] == [True, True]
    with site.api.browser.open(site.api.origin) as answer:
        assert answer.headers["strict-transport-security"] == "max-age=31536000"


def test_the_audit_log_has_the_clients_address_whatever_it_claims(site):
    origins = [event["origin"] for event in site.api.every("/audit")]
    assert {origin.get("address") for origin in origins} - {None} == {CLIENT}


def test_both_logs_have_the_id_of_a_request(site):
    with site.api.browser.open(f"{site.api.origin}/api/v1/projects?limit=17") as answer:
        request = answer.headers["x-request-id"]
    # nginx writes its line after the answer, and before it takes another request.
    site.api.text("/healthz")
    proxied = (site.folder / "polder.log").read_text()
    assert f"{request} {CLIENT} GET /api/v1/projects 200" in proxied

    log = (site.folder / "stderr").read_text()
    lines = [json.loads(line) for line in log.splitlines()]
    (line,) = [line for line in lines if line.get("span", {}).get("id") == request]
    assert (line["span"]["path"], line["status"]) == ("/api/v1/projects", 200)
    assert "limit=17" not in log + proxied


def test_prometheus_reads_the_metrics(site):
    families = text_string_to_metric_families(site.direct.text("/metrics"))
    samples = [sample for family in families for sample in family.samples]

    def value(name, **labels):
        (found,) = [it for it in samples if (it.name, it.labels) == (f"polder_{name}", labels)]
        return found.value

    dev = site.dev.removeprefix("/environments/")
    assert value("database_up") == 1
    assert value("tasks", kind="apply", state="running") == 0
    assert value("objects", environment=dev, state="in_sync") == 1
    assert value("last_scan_seconds", environment=dev, state="succeeded") > 0
    assert value("http_request_seconds_count", route="/api/v1/auth/sign-in", status="200") == 1


@pytest.mark.parametrize("path", ["/metrics", "/metrics?a=b", "/%6detrics"])
def test_the_proxy_keeps_the_metrics_in(site, path):
    with pytest.raises(Refused, match="^404"):
        site.api.text(path)

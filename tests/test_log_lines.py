"""`load logs`: formats, odd lines, what is kept from the database, and loading again."""

import gzip
import json
import random
import string
from datetime import UTC, datetime
from ipaddress import ip_address

import pytest

from patternmart.files.options import ReadOptions
from patternmart.files.source import open_source
from patternmart.logs.reader import Logs
from weblogs import FIREFOX, Web, line

TEN = datetime(2024, 3, 1, 10, tzinfo=UTC)
IIS = "#Software: Microsoft Internet Information Services 10.0"


@pytest.fixture
def web(conn, cli):
    return Web(conn, cli)


def test_real_logs_give_their_known_figures(web, shared_data):
    logs = shared_data / "logs"
    result = web.cli("load", "logs", logs / "elastic_combined.log.gz", logs / "nasa_1995_07.log.gz")
    assert result.exit_code == 0
    figures = "import_id, count(*), count(DISTINCT client), sum(bytes)"
    assert web.select(figures, "hits GROUP BY 1") == [
        (1, 9999, 1753, 2_747_282_505),
        (2, 9999, 936, 246_472_942),
    ]
    assert web.select("line_number", "import_rejects") == [8899]
    web.run()
    assert web.select("sum(hits)", "report_errors('2015-01-01') WHERE status = 404") == [213]
    assert web.select("sum(bytes)", "report_traffic()") == [2_747_282_505 + 246_472_942]


def test_sample_files_give_their_expected_fields(web, shared_data):
    folder = shared_data / "logs" / "formats"
    assert web.cli("load", "logs", "--strict", *folder.glob("*.log")).exit_code == 0

    def loaded(name):
        columns = "occurred_at, client, method, path || coalesce('?' || query, ''), status, bytes"
        source = "hits JOIN patternmart.imports USING (import_id)"
        return web.select(f"{columns}, user_agent", f"{source} WHERE file_name ~ '{name}.log$'")

    for name in ("apache2", "iis", "nginx", "traefik"):
        expected = []
        for record in json.loads((folder / f"{name}.expected.json").read_text()):
            field = {k.removeprefix(f"{name}.access."): v for k, v in record.items() if v != "-"}
            query = f"?{field['query_string']}" if "query_string" in field else ""
            agent = field.get("user_agent.original") or field.get("agent")
            expected.append(
                (
                    datetime.fromisoformat(field["@timestamp"]),
                    str(ip_address(field["remote_ip"])),
                    field.get("method"),
                    field["url"] + query if "url" in field else None,
                    int(field["response_code"]),
                    int(field.get("body_sent.bytes", 0)),
                    agent.replace("+", " ") if name == "iis" else agent,
                )
            )
        assert loaded(name) == sorted(expected, key=str), name

    records = map(json.loads, (folder / "alb.expected.jsonl").read_text().splitlines())
    assert loaded("alb") == [
        (datetime.fromisoformat(r["time"]), r["client"], "GET", "/", 200, 57, r["user_agent"])
        for r in records
    ]
    assert [len(loaded(name)) for name in ("caddy", "w3c-0", "w3c-1", "w3c-3")] == [4, 1, 1, 3]


def test_every_format_gives_the_same_hit(web):
    ip, url, ref = "198.51.100.7", "/a%20b?x=1", "https://other.example/"
    combined = line(path=url, referrer=ref, agent="Agent (X11)")
    caddy = {"remote_ip": ip, "method": "GET", "uri": url}
    caddy["headers"] = {"User-Agent": ["Agent (X11)"], "Referer": [ref]}
    nginx = {"time_iso8601": "2024-03-01T11:00:00+01:00", "remote_addr": ip, "status": "200"}
    nginx |= {"request": f"GET {url} HTTP/2.0", "body_bytes_sent": "100", "http_referer": ref}
    traefik = {"StartUTC": "2024-03-01T10:00:00.000000000Z", "ClientHost": ip, "RequestPath": url}
    traefik |= {"RequestMethod": "GET", "DownstreamStatus": 200, "DownstreamContentSize": 100}
    web.load(
        combined,
        f"{combined} 0.003",
        f'{combined} "-"',
        f"shop.example:443 {combined}",
        f"shop.example {combined}",
        f"h2 2024-03-01T10:00:00.000000Z app/lb/1 {ip}:50718 - -1 -1 -1 200 - 34 100 "
        f'"GET https://shop.example:443{url} HTTP/2.0" "Agent (X11)" - -',
        json.dumps({"ts": TEN.timestamp(), "request": caddy, "status": 200, "size": 100}),
        json.dumps(nginx | {"http_user_agent": "Agent (X11)"}),
        json.dumps(traefik | {"request_User-Agent": "Agent (X11)", "request_Referer": ref}),
        IIS,
        "#Fields: date time c-ip cs-method cs-uri-stem cs-uri-query sc-status sc-bytes "
        "cs(User-Agent) cs(Referer)",
        f"2024-03-01 10:00:00 {ip} GET /a%20b x=1 200 100 Agent+(X11) {ref}",
        "#Software: CloudFront",
        "#Fields: date time x-edge-location sc-bytes c-ip cs-method cs(Host) cs-uri-stem "
        "sc-status cs(Referer) cs(User-Agent) cs-uri-query",
        f"2024-03-01\t10:00:00\tLHR\t100\t{ip}\tGET\td.example\t/a%2520b\t200\t{ref}\t"
        "Agent%2520(X11)\tx=1",
        options=["--strict"],
    )
    for text, form in {
        f'2024-03-01 10:00:00|{ip}|GET /a%20b?x=1|200|100|"{ref}"|Agent (X11)': (
            r"%{%Y-%m-%d %H:%M:%S}t|%a|%m %U%q|%>s|%O|\"%{Referer}i\"|%{User-agent}i"
        ),
        f'{ip} 1709287200.000 "GET {url} HTTP/1.1" 200 100 0.1 {ref} "Agent (X11)"': (
            '$remote_addr $msec "$request" $status ${body_bytes_sent} $request_time '
            '$http_referer "$http_user_agent"'
        ),
        combined: r"%h %l %u %t \"%r\" %>s %b \"%{Referer}i\" \"%{User-Agent}i\"",
    }.items():
        web.load(text, options=["--log-format", form, "--separate"])

    fields = "occurred_at, client, method, path, query, status, bytes, user_agent"
    assert web.select(fields) == [(TEN, ip, "GET", "/a b", "x=1", 200, 100, "Agent (X11)")] * 14
    assert web.select("referrer") == [None] + [ref] * 13


def test_a_format_string_is_read_as_its_server_writes_it(web):
    ip, request = "2001:db8::1", '"GET /a?x=1 HTTP/1.1" 200'
    formats = {
        '%h [%{%d/%b/%Y %T}t.%{msec_frac}t %{%z}t] "%r" %>s': (
            f"{ip} [01/Mar/2024 15:30:00.000 +0530] {request}"
        ),
        '%h %{%F}t %{%T}t "%r" %>s': f"{ip} 2024-03-01 10:00:00 {request}",
        '%a %{begin:msec}t %s "%r" %>s': f"{ip} 1709287200000 302 {request}",
        '$remote_addr:$remote_port $msec "$request" $status': f"{ip}:555 1709287200.0 {request}",
        "$remote_addr $msec $request_method $scheme://$host$request_uri $status": (
            f"{ip} 1709287200.0 GET https://shop.example/a?x=1 200"
        ),
        "$remote_addr $msec $request_method $uri$is_args$args $status": (
            f"{ip} 1709287200.0 GET /a?x=1 200"
        ),
        "$remote_addr $msec $request_method $uri $request_uri $status": (
            f"{ip} 1709287200.0 GET /index.php /a?x=1 200"
        ),
    }
    for form, text in formats.items():
        web.load(text, options=["--log-format", form])
    fields = "occurred_at, client, path, query, status"
    assert web.select(fields) == [(TEN, ip, "/a", "x=1", 200)] * len(formats)


def test_caddy_s_times_are_read_and_its_other_messages_are_no_hits(web):
    hit = {"logger": "http.log.access.log0", "request": {"uri": "/"}, "status": 502}
    times = (1709287200000.0, 1709287200000000000, "2024-03-01T11:00:00.000+0100")
    error = hit | {"logger": "http.log.error.log0", "ts": TEN.timestamp()}
    web.load(*(json.dumps(hit | {"ts": time}) for time in times), json.dumps(error))
    assert web.select("occurred_at") == [TEN] * 3


def test_no_field_is_taken_for_its_neighbour(web):
    web.apply({"trusted_proxies": ["10.0.0.0/8"]})
    web.load(
        line(client="10.0.0.1", extra='0.003" "192.0.2.1'),
        f"Mar 11 10:00:00 web nginx: {line()}",
        "#Fields: date time cs(User-Agent) c-ip sc-status",
        '2024-03-01 10:00:00 "odd"agent 192.0.2.2 200',
    )
    assert web.select("client, status") == [("192.0.2.1", 200), ("192.0.2.2", 200)]
    assert web.select("line_number", "import_rejects") == [2]


def test_a_log_that_rotation_left_empty_is_no_error(web):
    web.load(line())
    assert "nothing new" in web.load().stdout
    assert "nothing new" in web.load(IIS, "#Fields: date time").stdout
    web.load(options=["--replace", "1"], exit_code=2)
    assert web.select("import_id", "imports") == web.select("import_id") == [1]


def test_a_long_junk_line_is_rejected_like_any_other(web):
    assert "1 loaded, 1 rejected" in web.load(line(), "a" * 1_000_000).stdout


def test_clients_of_every_spelling_load(web):
    clients = ["198.51.100.7, ::ffff:192.0.2.9", "fe80::1%3", "Host.example", "::ffff:192.0.2.9"]
    web.load(
        *(line(client=client) for client in clients),
        "http 2024-03-01T10:00:00.000000Z app/lb/1 2001:db8:1:1:1:1:1:f215:50718 - -1 -1 -1 400 - "
        '0 0 "- http://lb.example:80- -" "-" - -',
    )
    assert web.select("client") == [
        *("192.0.2.9", "198.51.100.7", "2001:db8:1:1:1:1:1:f215", "fe80::1", "host.example")
    ]


def test_odd_bytes_and_escapes_cost_no_line(web):
    long = "/" + "".join(random.Random(1).choices(string.ascii_letters, k=4000))
    web.run(
        "\0" * 4096 + line(path="/first"),
        line(path="/quote", agent=r"Alba 10\" Build\\", user='""'),
        line(path="/x").replace("GET /x HTTP/1.1", "-"),
        line(path="/raw\udcbf", user="john doe"),
        *(line(path=path) for path in ("/%FF", "/%00", "/caf%C3%A9", r"/\xc3\xa9t\xc3\xa9", long)),
    )
    paths = {"/first", "/quote", None, "/raw%BF", "/%FF", "/%00", "/café", "/été", long}
    assert set(web.select("path")) == paths
    assert web.select("DISTINCT user_agent") == ['Alba 10" Build\\', FIREFOX]
    assert web.select("DISTINCT user_name") == [None, "john doe"]
    assert long in web.select("page", "report_pages()")


def test_a_log_truncated_under_its_writer_loads_once_also_when_compressed(web):
    data = bytes(5_000_000) + f"{line()}\n".encode()
    for form in (gzip.compress(data), data):
        assert web.cli("load", "logs", "-", input=form).exit_code == 0
        assert web.select("occurred_at") == [TEN]


def test_times_keep_their_offset_and_bad_ones_are_rejected(web):
    result = web.load(line("00:10", offset="+0530"), line(day="31/Feb/2024"), "junk", "{}", "[1]")
    assert web.select("occurred_at") == [datetime(2024, 2, 29, 18, 40, tzinfo=UTC)]
    assert "5 read, 1 loaded, 4 rejected" in result.stdout
    assert "Line 2: its time field is not valid." in result.stderr
    assert "No line is readable" in web.load("a,b", "1,2", exit_code=2).stderr


def test_each_line_is_read_by_the_header_in_force_also_on_resuming(web):
    log = [
        *("#Fields: date time c-ip cs-uri-stem", "2024-03-01 10:00:00 192.0.2.1 /a"),
        *("#Fields: cs-uri-stem c-ip time date", "/b 192.0.2.2 10:00:00 2024-03-01"),
    ]
    web.load(*log)
    web.load(*log, "/c 192.0.2.3 10:00:00 2024-03-01")
    web.load(log[0], "2024-03-01 10:00:00 192.0.2.4 /d")
    assert web.select("path, client, occurred_at") == [
        (f"/{name}", f"192.0.2.{number}", TEN) for number, name in enumerate("abcd", 1)
    ]


def test_only_a_change_of_header_cuts_a_batch(tmp_path):
    first, second = "#Fields: date time", "#Fields: time date"
    (log := tmp_path / "log").write_text(f"{first}\na\n#Date: 1\n{first}\nb#\n{second}\nc\n#\nd")
    with open_source(str(log)) as source:
        batches = list(Logs(source, ReadOptions()).batches())
    assert [(it.header.names[0], it.numbers, it.texts, it.is_open) for it in batches] == [
        ("date", [2, 5], ["a", "b#"], False),
        ("time", [7, 9], ["c", "d"], True),
    ]


def test_a_live_log_adds_each_line_once(web, tmp_path):
    a, b, c, d = (line(path=f"/{name}") + "\n" for name in "abcd")
    log = tmp_path / "access.log"

    def load(data):
        log.write_bytes(data if isinstance(data, bytes) else data.encode())
        assert web.cli("load", "logs", log).exit_code == 0
        return "".join(web.select("right(path, 1)"))

    assert [load(a), load(a), load(a + b[:-9]), load(a + b)] == ["a", "a", "a", "ab"]
    assert load(a + b + c[: c.index(" 100") + 2]) == "abc"
    assert load(gzip.compress((a + b + c).encode())) == "abc"
    assert load(d + d) == "abcdd"
    assert web.select("DISTINCT bytes") == [100]
    assert web.select("*", "import_rejects") == []


def test_replace_and_undo_carry_through_to_sessions(web):
    web.run(line("10:00"), line("10:10"))
    before = web.everything()
    web.load(line("10:00"), line("12:00", "/b"), exit_code=2)
    web.load(line("10:00"), line("12:00", "/b"), options=["--replace", "1"])
    web.run()
    assert web.sessions() == [("10:00", "10:00", 1), ("12:00", "12:00", 1)]

    assert web.cli("imports", "undo", 2).exit_code == 0
    web.run()
    assert web.everything() == before
    assert web.cli("imports", "undo", 1).exit_code == 0
    web.run()
    assert not any(web.everything())
    assert web.select("*", "log_clients") == web.select("*", "log_requests") == []


def test_days_can_be_loaded_apart(web):
    log = [line(), line(day="02/Mar/2024")]
    assert "1 out of range" in web.load(*log, options=["--from", "2024-03-02"]).stdout
    web.load(*log)
    assert web.select("extract(day FROM occurred_at)") == [1, 2]


def test_secrets_and_unnamed_cookies_reach_no_table(web):
    web.apply({"visitor_id": ["cookie:vid"], "secret_parameters": ["pin"]})
    leaky = line(
        path="/in;jsessionid=hush?user=ann&Password=hush&pin=hush&new_pwd=hush"
        "&next=%2F%3Ftoken%3Dhush",
        referrer="https://hush:hush@shop.example/?access_token=hush",
        extra="session=hush; vid=v1; old_vid=hush",
    )
    cut = '{"Authorization": ["Token hush"], "X-Api-Key": "hush", "pin": "hush", "cookie_s": "hush'
    web.load("1709287200 /a.css hush", "? /a hush", options=["--log-format", "%{sec}t %U %{s}C"])
    web.run(leaky, leaky.replace("[", ""), cut, line(user="hush", status=401))
    for table in ("log_requests", "log_queries", "log_referrers", "log_clients", "import_rejects"):
        assert "hush" not in str(web.select("*", table)), table
    assert web.select("visitor_id, entry_page", "sessions") == [("v1", "/in")]
    assert ("user", "ann") in web.select("name, value", "hit_parameters")


def test_well_known_secrets_are_masked_and_their_lookalikes_stay(web):
    long = "hush0123456789abcdefXYZ"
    secret = [
        *("/cb?code=hush&state=1", "/cb?state=1&code=hush", f"/cb?code={long}"),
        *("/?id_token=hush", "/?X-Amz-Signature=hush", "/?oobCode=hush", f"/?ticket=ST-{long}"),
        *("/?to=%2Fcb%3Fcode%3Dhush%26state%3D1", "/?to=%252F%253Ftoken%253Dhush"),
        *("/?to=ftp://ann:p@hush@a.example/", "/?to=ftp%3A%2F%2Fann%3Ahush%40a.example"),
        *("/?t=eyJhush.eyJhush.hush", "/in/eyJhush.e30.hush", f"/reset/MQ/c4-{long}/"),
        *("/?h=Bearer%20eyJhush.e30.hush", "/?a&eyJhush.e30.hush", "/?j=%22eyJhush.e30.hush%22"),
    ]
    plain = [
        *("/?code=SUMMER-SALE-2024", "/?code=US&state=CA", "/?ticket=1234&zipcode=12345&state=NY"),
        *("/reset/how-to-reset-your-router-in-2024", "/?to=https://a.example&by=ann@a.example"),
        "/?to=https%3A%2F%2Fa.example%2F%40ann",
    ]
    lines = [line(path=url, referrer=f"https://a.example{url}") for url in secret + plain]
    cut = [text.replace("[", "") for text in lines]
    web.load(*lines, *cut, r'{"referer": "https:\/\/ann:p@hush@a.example')
    for table in ("log_requests", "log_queries", "log_referrers", "import_rejects"):
        assert "hush" not in str(web.select("*", table)), table
    assert set(web.select("concat_ws('?', path, query)")) > set(plain)


def test_a_parameter_that_is_named_as_an_id_is_no_secret(web):
    web.apply({"visitor_id": ["query:sid"]})
    web.run(line(path="/?sid=v1&token=hush"))
    assert web.select("query") == ["sid=v1&token=***"]
    assert web.select("visitor_id", "sessions") == ["v1"]


def test_a_forwarded_address_is_believed_only_from_a_trusted_proxy(web):
    web.load(
        line(path="/proxied", client="10.0.0.1", extra="192.0.2.66, 203.0.113.5, 10.0.0.2"),
        line(path="/direct", client="198.51.100.7", extra="192.0.2.66"),
    )
    assert web.select("client") == ["10.0.0.1", "198.51.100.7"]
    web.apply({"trusted_proxies": ["10.0.0.0/8"]})
    web.run()
    assert web.select("client") == ["198.51.100.7", "203.0.113.5"]


def test_a_load_says_when_one_address_brings_most_visitors(web):
    result = web.load(*(line(agent=f"{FIREFOX}.{number}") for number in range(6)))
    assert "one address, 198.51.100.7" in result.stderr
    assert "trusted_proxies" in result.stderr


def test_lines_go_to_the_site_of_their_host(web):
    sites = {"shop": {"hosts": ["shop.example"]}, "blog": {"hosts": ["*.blog.example"]}}
    web.apply(sites=sites)
    hosts = ("SHOP.example:443", "a.blog.example", "stray.example")
    result = web.load(*(f"{host} {line()}" for host in hosts))
    assert 'No site has the host "stray.example"' in result.stderr
    assert "--site" in web.load(line(), exit_code=2).stderr
    assert '"shop"' in web.load(line(), options=["--site", "shpo"], exit_code=2).stderr
    web.load(line(), options=["--site", "blog"])
    assert web.select("site") == [None, "blog", "blog", "shop"]

    web.apply(sites=sites | {"stray": {"hosts": ["stray.example"]}})
    web.run()
    assert web.select("site", "sessions") == ["blog", "shop", "stray"]


def test_caddy_s_wall_time_is_utc_unless_the_load_names_a_zone(web):
    web.apply(settings={"timezone": "Asia/Tokyo"})
    hit = '{"ts": "2024/03/01 10:00:00", "request": {"uri": "%s"}, "status": 200}'
    web.load(hit % "/utc")
    web.load(hit % "/local", options=["--timezone", "Europe/Vienna"])
    assert web.select("path, to_char(occurred_at, 'HH24')") == [("/local", "09"), ("/utc", "10")]


def test_a_time_in_the_repeated_hour_is_the_later_one_as_in_files(web):
    web.apply(settings={"timezone": "Europe/Vienna"})
    web.load("2025-10-26 02:30:00 /a", options=["--log-format", "%{%F %T}t %U"])
    web.cli("load", "events", "-", input="user_id,event,timestamp\na,view,2025-10-26 02:30:00\n")
    later = [datetime(2025, 10, 26, 1, 30, tzinfo=UTC)]
    assert web.select("occurred_at") == web.select("occurred_at", "events") == later


def test_a_fraction_of_a_second_in_a_log_format_is_read_as_one(web):
    web.load("2024-03-01 10:00:00.25 /a", options=["--log-format", "%{%F %T.%f}t %U"])
    assert web.select("to_char(occurred_at, 'SS.MS')") == ["00.250"]

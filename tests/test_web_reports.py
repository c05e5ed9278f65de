"""Web reports, the settings of sites, and address resolution."""

import json
import socketserver
import threading

import dns.message
import dns.rcode
import dns.rrset
import pytest
from mmdb_writer import MMDBWriter
from netaddr import IPSet

from weblogs import Web, line


@pytest.fixture
def web(conn, cli):
    return Web(conn, cli)


def test_each_report_counts_its_lines_and_drills_into_them(web):
    web.apply({"hosts": ["shop.example"], "subsites": {"blog": "/blog/*"}})
    web.run(
        line(
            "10:00", "/?utm_campaign=spring+sale&utm_source=mail", referrer="http://shop.example/"
        ),
        line("10:02", "/blog/a"),
        line("10:03", "/gone", status=404),
        line("11:00", "/blog/a", referrer="https://www.google.de/search?q=gr%C3%BCner+tee"),
        line("11:00", agent="curl/8.0"),
        line("11:00", "/later", day="02/Mar/2024"),
    )

    def report(name, *options):
        result = web.cli("report", name, "--to", "2024-03-01", "--format", "csv", *options)
        assert result.exit_code == 0, result.output
        return result.stdout.splitlines()[1:]

    assert report("traffic") == ["2024-03-01,5,500,1,1,3,2,1"]
    assert report("pages", "--by", "hour", "--top", "1", "--site", "shop") == [
        "2024-03-01 10:00,shop,/,,1,120.0",
        "2024-03-01 11:00,shop,/blog/a,blog,1,",
    ]
    for name, key, behind, lines in [
        ("pages", "/blog/a", 2, ["shop,/blog/a,blog,2,", "shop,/,,1,120.0"]),
        ("entry-pages", "/", 1, ["/,1,2,0.0", "/blog/a,1,1,100.0"]),
        ("exit-pages", "/blog/a", 2, ["/blog/a,2,3,50.0"]),
        ("referrers", "(direct)", 1, ["(direct),1,2,0.0", "www.google.de,1,1,100.0"]),
        ("campaigns", "spring sale", 1, ["spring sale,mail,,1,2,0.0"]),
        ("search-terms", "grüner tee", 1, ["grüner tee,1,1,100.0"]),
        ("parameters", "utm_source", 1, ["utm_campaign,1,1", "utm_source,1,1"]),
        ("browsers", "Firefox", 2, ["Firefox,Linux,2,3,50.0"]),
        ("locations", "(unknown)", 2, ["(unknown),,,2,3,50.0"]),
        ("spiders", "curl", 1, ["curl,user agent,1"]),
        ("errors", "/gone", 1, ["shop,404,/gone,1"]),
    ]:
        assert report(name) == [f"all,{text}" for text in lines]
        assert len(report(name, "--drill", key)) == behind, name
    assert web.cli("report", "pages", "--site", "shpo").exit_code == 2


def apply(web, tmp_path, text):
    (tmp_path / "settings.toml").write_text(text)
    return web.cli("apply", tmp_path / "settings.toml")


def test_apply_names_every_mistake_in_a_site(web, tmp_path):
    result = apply(
        web,
        tmp_path,
        """
        [sites.a]
        hosts = ["x.example", "https://a.example"]
        encoding = "klingon"
        visitor_id = "cookie:vid"
        customer_id = ["header:cid"]
        exclude = { path = ["/a"], addresses = ["10.0.0.0/99"] }
        page_tag = { page = "p" }
        [sites.b]
        hosts = ["X.example"]
        [events.e]
        path = "pricing"
        site = "c"
        """,
    )
    assert result.exit_code == 2
    for key in (
        *("a.hosts, item 2", "a.encoding", "a.visitor_id", "a.customer_id, item 1", "b.hosts"),
        *("a.exclude.path", "a.exclude.addresses, item 1", "a.page_tag", "e.path", "e.site"),
    ):
        assert f".{key}: " in result.stderr


def test_apply_warns_of_a_new_cookie_but_not_of_events_from_logs(web, tmp_path):
    web.conn.execute("INSERT INTO patternmart.events VALUES ('1', 'purchase', now())")
    web.apply({"page_tag": {"path": "/t.gif", "event": "e"}})
    web.run(line(path="/t.gif?e=signup"))
    settings = """
        [sites.shop]
        visitor_id = ["cookie:vid"]
        [events.pricing_page]
        path = "/pricing*"
        [patterns.keen]
        type = "match_all"
        events = ["pricing_page", "signup", "purchase"]
    """
    warnings = [t for t in apply(web, tmp_path, settings).stderr.splitlines() if "Warning" in t]
    assert len(warnings) == 1
    assert '"cookie:vid"' in warnings[0]
    assert "Warning" not in apply(web, tmp_path, settings).stderr


@pytest.fixture
def name_server():
    """On loopback. It knows one address, and lists the questions that it gets."""

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            data, socket = self.request
            question = dns.message.from_wire(data)
            name = question.question[0].name
            server.asked.append(str(name))
            if server.is_silent:
                return
            reply = dns.message.make_response(question)
            if str(name) == "7.100.51.198.in-addr.arpa.":
                reply.answer.append(dns.rrset.from_text(name, 60, "IN", "PTR", "h7.isp.example."))
            else:
                reply.set_rcode(dns.rcode.NXDOMAIN)
            socket.sendto(reply.to_wire(), self.client_address)

    with socketserver.UDPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.is_silent = [], False
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_addresses_are_resolved_once_until_the_cache_expires(web, name_server):
    def visit(time):
        web.load(line(time), line(time, client="192.0.2.1"))
        assert web.cli("run").exit_code == 0
        return len(name_server.asked)

    assert visit("10:00") == 0
    assert web.select("*", "address_lookups") == []
    web.apply(settings={"reverse_dns": f"127.0.0.1:{name_server.server_address[1]}"})
    assert [visit("11:00"), visit("12:00")] == [2, 2]
    assert web.select("domain, sessions", "report_locations()") == [("isp.example", 3), (None, 3)]
    web.conn.execute("UPDATE patternmart.address_lookups SET looked_up_at = now() - interval '8d'")
    assert visit("13:00") == 4


def test_an_unanswered_address_is_asked_about_again_ever_less_often(web, name_server, monkeypatch):
    def questions_of_a_run():
        name_server.asked.clear()
        assert web.cli("run").exit_code == 0
        return len(name_server.asked)

    monkeypatch.setattr("patternmart.logs.addresses._SECONDS_FOR_AN_ANSWER", 0.2)
    web.apply(settings={"reverse_dns": f"127.0.0.1:{name_server.server_address[1]}"})
    web.load(line())
    name_server.is_silent = True
    assert [questions_of_a_run() for _ in range(3)] == [1, 1, 0]

    monkeypatch.undo()
    name_server.is_silent = False
    web.conn.execute("UPDATE patternmart.address_lookups SET retry_at = retry_at - interval '3m'")
    assert [questions_of_a_run() for _ in range(2)] == [1, 0]
    assert web.select("domain", "sessions") == ["isp.example"]


def test_a_location_file_places_sessions(web, tmp_path):
    file = tmp_path / "city.mmdb"
    web.apply(settings={"location_file": str(file)})
    web.load(line(), line(client="2001:db8::1"))
    result = web.cli("run")
    assert (result.exit_code, len(web.sessions())) == (1, 2)
    assert "location_file" in result.stderr

    writer = MMDBWriter()
    place = {"country": {"names": {"en": "Austria"}}, "city": {"names": {"en": "Graz"}}}
    writer.insert_network(IPSet(["198.51.100.0/24"]), place)
    writer.to_db_file(str(file))
    assert web.cli("run").exit_code == 0
    lines = json.loads(web.cli("report", "locations", "--format", "json").stdout)
    assert [(each["country"], each["city"]) for each in lines] == [
        ("(unknown)", None),
        ("Austria", "Graz"),
    ]

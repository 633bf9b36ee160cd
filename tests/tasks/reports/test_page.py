import lxml.html
import plotly.graph_objects as go

from sensemill.tasks.reports.page import Part, render_report

MARKUP = "</script><img src=x>"


def test_users_text_stays_text_and_nothing_is_fetched():
    part = Part(
        MARKUP, MARKUP, [{MARKUP: MARKUP, "p": 1e-9, "none": None}], [go.Figure(go.Bar(x=[MARKUP], y=[1]))]
    )
    html = render_report(MARKUP, [part])
    page = lxml.html.fromstring(html)
    assert not page.xpath("//*[@src or @href]")
    assert [cell.text for cell in page.xpath("//td")] == [MARKUP, "<0.001", None]
    assert html == render_report(MARKUP, [part])

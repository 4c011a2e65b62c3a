from xml.etree.ElementTree import fromstring

from tests.cases import blobs

TAG = "<b>&amp;"


def cells(result):
    return [cell.text for cell in fromstring(f"<div>{result._repr_html_()}</div>").iter("td")]


def test_results_show_as_tables_in_which_text_stays_text(client):
    vectors, labels = blobs(60)
    entry = {"name": TAG, "coordinates": vectors}
    report = client.report(
        vectors, ids=[f"{TAG}{row}" for row in range(60)], labels=labels, projections=[entry]
    )
    n_sentences = len(report.data.summary)
    assert cells(report)[:n_sentences] == report.data.summary
    assert cells(report)[n_sentences:][:4] == [TAG, "1.000", "1.000", "1.000"]
    assert cells(report)[-4:] == ["yes"] * 4
    assert cells(report[TAG])[:2] == ["Finding groups", "yes"]
    assert cells(client.point(report[TAG], f"{TAG}0"))[0].startswith(TAG)
    assert cells(client.place(report[TAG], vectors[:1]))[-2:] == ["1.00", f"{TAG}0"]
    assert cells(client.check(vectors, min_similarity=1))[:2] == ["duplicate_rate", "pass"]

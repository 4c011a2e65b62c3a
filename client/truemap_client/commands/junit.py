"""A check as a JUnit report, which CI services show beside their tests."""

from xml.etree.ElementTree import Element, SubElement, tostring

from truemap_client.findings import Check

# An inconclusive rule is an error and not a skip, since CI services count a skip as green.
ELEMENTS = {"fail": "failure", "inconclusive": "error"}


def junit(check: Check) -> bytes:
    verdicts = [rule.verdict for rule in check.rules]
    counts = {
        "tests": len(verdicts),
        "failures": verdicts.count("fail"),
        "errors": verdicts.count("inconclusive"),
    }
    suites = Element("testsuites")
    suite = SubElement(
        suites, "testsuite", {"name": "truemap check"} | {key: str(n) for key, n in counts.items()}
    )
    for rule in check.rules:
        case = SubElement(suite, "testcase", classname="truemap.check", name=rule.measure)
        if rule.verdict in ELEMENTS:
            SubElement(case, ELEMENTS[rule.verdict], type=rule.verdict, message=rule.detail)
    SubElement(suite, "system-out").text = check.summary()
    return tostring(suites, encoding="utf-8", xml_declaration=True)

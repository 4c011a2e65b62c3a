"""Rules as a JUnit report, which CI services show beside their tests."""

from xml.etree.ElementTree import Element, SubElement, tostring

from truemap_client.findings import Rule

# An inconclusive rule is an error and not a skip, since CI services count a skip as green.
ELEMENTS = {"fail": "failure", "inconclusive": "error"}


def junit(command: str, rules: list[Rule], output: str) -> bytes:
    verdicts = [rule.verdict for rule in rules]
    counts = {
        "tests": len(verdicts),
        "failures": verdicts.count("fail"),
        "errors": verdicts.count("inconclusive"),
    }
    suites = Element("testsuites")
    suite = SubElement(
        suites, "testsuite", {"name": f"truemap {command}"} | {key: str(n) for key, n in counts.items()}
    )
    for rule in rules:
        case = SubElement(suite, "testcase", classname=f"truemap.{command}", name=rule.measure)
        if rule.verdict in ELEMENTS:
            SubElement(case, ELEMENTS[rule.verdict], type=rule.verdict, message=rule.detail)
    SubElement(suite, "system-out").text = output
    return tostring(suites, encoding="utf-8", xml_declaration=True)

"""Checking that Remory works."""

from remory.cli.invocation import Invocation
from remory.cli.output import counted, say, show_json
from remory.cli.section import Section

section = Section("Status")

_STYLES = {"ok": "green", "warning": "yellow", "failed": "bold red"}
_STATUS_WIDTH = 9
_CHECK_WIDTH = 18


@section.command("doctor", None, "remory doctor --json")
def doctor(cli: Invocation) -> None:
    """Check that Remory works here, and say how to mend what does not.

    Writes and recalls in a scratch vault. Your own vault is only read.
    """
    from remory.cli.doctor.checks import examine  # it imports the whole engine

    findings = []
    for finding in examine(cli.home):
        findings.append(finding)
        if not cli.as_json:
            status = finding.status.ljust(_STATUS_WIDTH), _STYLES[finding.status]
            say(status, (finding.check.ljust(_CHECK_WIDTH), "bold"), finding.message)
            if finding.hint:
                say(" " * (_STATUS_WIDTH + _CHECK_WIDTH), (finding.hint, "cyan"))
    statuses = [finding.status for finding in findings]
    if cli.as_json:
        show_json({"ok": "failed" not in statuses, "checks": [finding.to_json() for finding in findings]})
    else:
        say(f"\n{counted(statuses.count('failed'), 'failure')}, {counted(statuses.count('warning'), 'warning')}.")
    if "failed" in statuses:
        raise SystemExit(1)

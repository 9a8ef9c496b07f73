"""Whether there is a backup to go back to."""

from remory.cli.doctor.findings import Finding, ok, warning
from remory.operations.backup import BackupList

_CHECK = "backups"


def check_backups(found: BackupList) -> Finding:
    newest = next((each for each in found.backups if each.reason != "replaced"), None)
    if newest and newest.problem:
        return warning(_CHECK, newest.problem, "Run `remory backup`.")
    if newest:
        return ok(_CHECK, f"The newest is of {newest.created:%Y-%m-%d %H:%M}: {newest.path}.")
    if found.uploaded:
        return ok(_CHECK, f"The last upload was at {found.uploaded:%Y-%m-%d %H:%M}.")
    message = f"There is none in {found.folder}. Scheduled ones are made only while Remory runs."
    return warning(_CHECK, message, "Run `remory backup`.")

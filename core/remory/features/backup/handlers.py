"""The handlers of backup, backups and verify.

Restoring and changing the key close the vault, so the engine does those.
"""

import contextlib

from remory.base.clock import to_datetime
from remory.errors import RemoryError
from remory.features.backup import catalogue
from remory.features.backup.workers import Backups, BackupSchedule
from remory.features.graph.verify import finding_problems
from remory.operations.backup import BackedUp, Backup, BackupList, ListBackups, Verified, Verify
from remory.store.verify import vault
from remory.vault.call import Call
from remory.vault.feature import handles


@handles(Backup)
def backup(call: Call, request: Backup) -> BackedUp:
    backups = call.vault.service(Backups)
    if request.path:
        return backups.write_to(request.path)
    made = backups.back_up_to_folder("asked")
    with contextlib.suppress(RemoryError):  # the backup stands, and a notice says why it did not arrive
        backups.upload()
    made.uploaded = backups.address_of(made.path)
    made.notices += backups.notices()
    call.vault.announce()
    return made


@handles(ListBackups)
def list_backups(call: Call, request: ListBackups) -> BackupList:
    found = catalogue.overview(call.vault.home, call.read)
    for service in call.vault.services:
        if isinstance(service, BackupSchedule) and (due := service.next_time()):
            found.next = to_datetime(due)
        if isinstance(service, BackupSchedule | Backups):
            found.notices += service.notices()
    return found


@handles(Verify)
def verify(call: Call, request: Verify) -> Verified:
    tables = call.vault.features.tables
    return vault.verify(call.vault.home, call.vault.database, tables, finding_problems, call.vault.checkpoint)

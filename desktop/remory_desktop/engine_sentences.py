"""The app's wording of the engine's texts, by id: the English template. A test holds each to the engine's source."""

_REWORDED = {
    "Choose another file or, if Remory installed this one, delete it and run `{install_commands}`.": (
        "Choose a model in Settings, under Models."
    ),
    "`{key}` must be {expected}{bounds}.": "It must be {expected}{bounds}.",
    "`{key}` must be {wanted}.": "It must be {wanted}.",
    "Start it again with `remory`.": "Wait for it to start again.",
    "Run `remory serve` to see why.": "The reason is in remory.log, in the data folder.",
    "Unlock it from the tray, or with `remory unlock`.": "Unlock it first.",
    "Run `remory models install`.": "Install it in Settings, under Models.",
    "No embedder is installed, so search goes by keywords alone.": (
        "Search goes by keywords alone until the search model is installed."
    ),
    "A newer embedder is on offer; once it is installed, memories are embedded again in the background.": (
        "A newer search model is on offer. Once it is installed, memories are indexed again in the background."
    ),
    "No model is installed, so search goes by keywords alone and Remory is not learning.": (
        "Until the models are installed, search goes by keywords alone and Remory learns nothing."
    ),
    "The reader is not installed, so Remory is not learning from conversations.": (
        "Remory learns nothing from conversations until the reader is installed."
    ),
    "Nothing was changed. Copy the file again, or take another backup: `remory backups` lists them.": (
        "Nothing was changed."
    ),
    "Name a file that `remory backup` wrote, unpacked if it was zipped. `remory import` reads exports.": (
        "Choose a backup that Remory made, unpacked if it was zipped."
    ),
    "Run `remory verify`.": "Verify the vault in Settings, under Backup and keys.",
    "Unlock the keyring, or set a passphrase with `remory passphrase`.": "Unlock the keyring, or set a passphrase.",
    "`remory recovery-key` shows it, and `remory passphrase` sets another passphrase.": (
        "Both are in Settings, under Backup and keys."
    ),
    "Set a passphrase with `remory passphrase`.": "Set a passphrase in Settings, under Backup and keys.",
    "Erase or revoke them again; `remory agents list` shows the agents.": "Erase or revoke them again.",
    "Set `backup.webdav.url`.": "Fill it in under Backup and keys.",
    "Run `remory backup`.": "Back up again.",
    "If it keeps its data elsewhere, run `remory capture on {source} --folder PATH`.": (
        "If it keeps its data elsewhere, choose that folder."
    ),
    "Remory checks it while running; `remory models check` shows the result.": "Remory checks it while running.",
    "Choose a stronger one, or run `remory models chat --insist`.": "Choose a stronger one, or use it anyway.",
    "Remory changed nothing. Run the command again.": "Remory changed nothing. Try again.",
    "Nothing was changed. Make it writable, or edit it yourself: --print shows how.": (
        "Nothing was changed. Make it writable, then try again."
    ),
    "{path} has a server named {name} that does not run `remory mcp`.": "{path} has another server named {name}.",
    "{path} reaches Remory over HTTP with a token that `remory connect` did not put there.": (
        "{path} reaches Remory with a token that was put there by hand. Disconnect it first to replace that."
    ),
    "Nothing was changed. To replace it, give --stdio or --http, and any limits that it should have.": (
        "Nothing was changed."
    ),
    "Run `remory connect {name}`.": "Connecting it again mends that.",
    "Mend that, or `remory imports unwatch` it.": "Mend that, or stop following the folder.",
    "Let it finish, or stop it with `remory imports cancel`.": "Let it finish, or cancel it.",
    "Or fetch the model some other way, and install it with --from.": (
        "Or fetch the model some other way, and install it from the file."
    ),
    "Give the path of a GGUF file, or run `remory models install`.": "Choose a model in Settings, under Models.",
    "`deep` needs the reranker: run `remory models install --reranker`.": (
        "A deep search needs the reranker. Install it in Settings, under Models."
    ),
    "No embedder is installed; run `remory models install`.": "The search model is not installed.",
    "Put it back, or run `remory backups` and `remory restore FILE`. To start afresh, move {folder} away.": (
        "Put it back, or restore a backup. By default they are in the folder “backups” beside it. To start afresh, "
        "move {folder} away."
    ),
    "Run `remory unlock`, or set REMORY_PASSPHRASE.": "Type it to unlock the vault.",
    "Check it, and REMORY_PASSPHRASE if that is set, and try again.": "Check it and try again.",
    "Choose a passphrase with `remory init`, or set REMORY_PASSPHRASE.": "Choose a passphrase instead.",
    "Run `remory unlock`; without the keyring it takes the recovery key.": (
        "Try the keyring again, or type your recovery key."
    ),
    "The background work `{name}` failed.": "Background work failed ({name}).",
    "{remedy} Then run `remory disconnect {name}` again.": "{remedy} Then disconnect it again.",
}
"""Where the engine names a command, what a window says instead."""

_AS_THEY_ARE = (
    "Split it into smaller parts.",
    "Cannot write in {folder}: {reason}.",
    "Cannot write {path}: {reason}.",
    "Check the folder's free space and permissions.",
    "No setting was changed.",
    "Remory's engine stopped answering ({error}).",
    "Remory did not start within {seconds} seconds.",
    "Check its permissions.",
    "The vault was locked by its owner.",
    "Remory is stopping.",
    "{cause} No setting was changed.",
    "See the log.",
    "{failed} memories could not be embedded, and are found by keyword only. {last_error}",
    "{path} is not a Remory backup.",
    "{path} was written by a newer Remory.",
    "Upgrade Remory. Nothing was changed.",
    "The backup {path} is damaged: it does not match its seal.",
    "The backup {path} is damaged: {cause}.",
    "Cannot read {path}: {reason}.",
    "{path} exists, and is not a backup.",
    "It was left alone. Choose another name.",
    "It was left alone. Choose another name. To get its memories back, restore it.",
    "The key was not changed. {damage}",
    "The new key is kept under the passphrase, so that is needed.",
    "Wrong passphrase. The key was not changed.",
    "The vault takes the backup's recovery key, and its passphrase unless REMORY_PASSPHRASE gives one.",
    "{path} cannot be restored. {damage}",
    "Nothing was changed. Take another backup.",
    "Wrong passphrase or recovery key for {path}. Nothing was changed.",
    "It is a backup of another vault, and takes the present one's place: the two are not joined.",
    "To have the memories of both, export one vault and import that into the other.",
    "Memories that were erased after the backup was made come back, and tokens that were revoked after it work again.",
    "Set them again if you still want the later ones.",
    "These settings go back to the values that they had then: {keys}.",
    "The present vault cannot be read in full: it is missing or damaged, or its key is not at hand. What was erased, "
    "made private or revoked after the backup was made may come back.",
    "If it is only locked, unlock it before restoring. Otherwise erase and revoke those again.",
    "Items that you erased since stay erased: {count:,}.",
    "The backup itself still holds them, until you delete it.",
    "Memories that you made private since stay private: {count:,}.",
    "These agents get no earlier token or right back: {names}.",
    "The vault's file {path} is missing.",
    "Changes made up to {time} are missing: the vault's write-ahead log was damaged or deleted, or an older copy took "
    "the vault's place.",
    "Restore a backup that has them. To go on without them, delete {path}.",
    "The WebDAV server at {url} takes no single file of {megabytes:,} MB (HTTP 413).",
    "Raise its limit on a file's size, or use another server. Jianguoyun's is fixed at 500 MB.",
    "No WebDAV address is set.",
    "Check its permissions. Remory will try again.",
    "Capture is paused.",
    "The chat model {name} is not used until it has passed the check.",
    "The chat model {name} is not used: it got {right} of {total} right in the check.",
    "Start a new Claude Code session. /mcp there should list remory.",
    "Quit Claude Desktop from its menu, and start it again.",
    "Start a new Codex session, and trust Remory's hooks in /hooks: until then Codex skips them.",
    "Restart Cursor.",
    "Restart VS Code, and allow the server to start if it asks.",
    "Start a new Gemini CLI session. It runs servers only in folders that you have trusted.",
    "Start a new Cline task.",
    "Restart OpenClaw's gateway.",
    "Turn on remory among the integrations of an LM Studio chat.",
    "Start a new pi session.",
    "Restart OpenCode.",
    "Its hooks for {events} are not trusted, so it skips them.",
    "Start Codex, type /hooks, and trust Remory's hooks.",
    "It has been used since it was connected, but has run none of Remory's hooks.",
    "Restart {title} in a folder that it trusts, and check that no setting turns its hooks or plugins off.",
    "Nothing was changed. Mend the file, then try again.",
    "Nothing was changed. Save it as UTF-8, which its client expects too, then try again.",
    "{path} was changed by another program just now.",
    "Check the path and its permissions.",
    "{path} is read-only.",
    "Nothing was changed. Check the folder's permissions and free space.",
    "Nothing was changed. Rename or remove that entry, then try again.",
    "Its token has been replaced, revoked or lost.",
    "Its extension is missing or out of date.",
    "Its rule is missing.",
    "It runs {program}, which is missing or cannot be run.",
    "{path} has no entry for Remory.",
    "Its hooks for {missing} are missing.",
    "The agent {name} is revoked.",
    "Remory is switched off in {path}.",
    "Turn it on in {title}.",
    "Nothing was changed. Give each server a [table] of its own, then try again.",
    "The chat model failed on {count} texts, which rules alone have read.",
    "Nothing was changed.",
    "It was left alone. Choose another name. To get its memories back, import it.",
    "An import is running.",
    "Searched by keywords alone. {error}",
    "Cannot download {name} from {host}: {error}.",
    "Check the network and try again: the download resumes. {elsewhere}",
    "Cannot read the model {path}: {reason}.",
    "{path} is not a GGUF file.",
    "The setting {setting} is not a web address.",
    "Give one such as http://localhost:11434.",
    "Searched by keywords alone. {cause}",
    "The vault could not be written or read: {error}. Nothing was changed.",
    "The vault could not be copied: {error}. Nothing was changed.",
    "Cannot read the key file {path}: {reason}.",
    "The key file {path} is damaged.",
    "{path} is not a Remory vault.",
    "Wrong recovery key; this vault has no passphrase.",
    "The key is 8 groups of 4 letters and digits.",
    "The vault is locked with a passphrase.",
    "Wrong passphrase or recovery key.",
    "There is no vault yet, and nowhere to keep its key: {reason}.",
    "The vault is locked: {reason}.",
    "the keyring does not hold this vault's key",
    "this system has no usable keyring",
    "the keyring did not keep the key",
    "the keyring is locked",
    "the keyring has not been set up",
    "Upgrade Remory. The vault was not changed.",
    "There is no memory with the id {id}.",
)

WORDINGS = _REWORDED | {template: template for template in _AS_THEY_ARE}

"""The engine's sentences that a window is likely to show. A test holds each to the engine's source."""

REWORDED = {
    "Run `remory models install`.": "Install it in Settings, under Models.",
    "Give the path of a GGUF file, or run `remory models install`.": "Choose a model in Settings, under Models.",
    "No embedder is installed, so search goes by keywords alone.": (
        "Search goes by keywords alone until the search model is installed."
    ),
    "No model is installed, so search goes by keywords alone and Remory is not learning.": (
        "Until the models are installed, search goes by keywords alone and Remory learns nothing."
    ),
    "The reader is not installed, so Remory is not learning from conversations.": (
        "Remory learns nothing from conversations until the reader is installed."
    ),
    "A newer embedder is on offer; once it is installed, memories are embedded again in the background.": (
        "A newer search model is on offer. Once it is installed, memories are indexed again in the background."
    ),
    "No embedder is installed; run `remory models install`.": "The search model is not installed.",
    "`deep` needs the reranker: run `remory models install --reranker`.": (
        "A deep search needs the reranker. Install it in Settings, under Models."
    ),
    "Start it again with `remory`.": "Wait for it to start again.",
    "Run `remory serve` to see why.": "The reason is in remory.log, in the data folder.",
    "Unlock it from the tray, or with `remory unlock`.": "Unlock it first.",
    "Run `remory unlock`, or set REMORY_PASSPHRASE.": "Type it to unlock the vault.",
    "Run `remory unlock`; without the keyring it takes the recovery key.": (
        "Try the keyring again, or type your recovery key."
    ),
    "Choose a passphrase with `remory init`, or set REMORY_PASSPHRASE.": "Choose a passphrase instead.",
    "Check it, and REMORY_PASSPHRASE if that is set, and try again.": "Check it and try again.",
    "Mend that, or `remory imports unwatch` it.": "Mend that, or stop following the folder.",
    "Let it finish, or stop it with `remory imports cancel`.": "Let it finish, or cancel it.",
    "If it keeps its data elsewhere, run `remory capture on {source} --folder PATH`.": (
        "If it keeps its data elsewhere, choose that folder."
    ),
    "Run `remory connect {name}`.": "Connecting it again mends that.",
    "Run the command again.": "Try again.",
    "Make it writable, or edit it yourself: --print shows how.": "Make it writable, then try again.",
    "{path} has a server named {name} that does not run `remory mcp`.": "{path} has another server named {name}.",
    "{path} reaches Remory over HTTP with a token that `remory connect` did not put there.": (
        "{path} reaches Remory with a token that was put there by hand. Disconnect it first to replace that."
    ),
    "The background work `{name}` failed.": "Background work failed ({name}).",
    "Erase them again with `remory erase-diary` and `remory erase-references`.": "Erase them again afterwards.",
    "Run `remory verify`.": "Verify the vault in Settings, under Backup and keys.",
    "Run `remory backup`.": "Back up again.",
    "Set `backup.webdav.url`.": "Fill it in under Backup and keys.",
    "Set a passphrase with `remory passphrase`.": "Set a passphrase in Settings, under Backup and keys.",
    "Unlock the keyring, or set a passphrase with `remory passphrase`.": "Unlock the keyring, or set a passphrase.",
    "`remory recovery-key` shows it, and `remory passphrase` sets another passphrase.": (
        "Both are in Settings, under Backup and keys."
    ),
    "Erase or revoke them again; `remory agents list` shows the agents.": "Erase or revoke them again.",
    "Name a file that `remory backup` wrote, unpacked if it was zipped.": (
        "Choose a backup that Remory made, unpacked if it was zipped."
    ),
    "Or fetch the model some other way, and install it with --from.": (
        "Or fetch the model some other way, and install it from the file."
    ),
    "Choose a stronger one, or run `remory models chat --insist`.": "Choose a stronger one, or use it anyway.",
    "Remory checks it while running; `remory models check` shows the result.": "Remory checks it while running.",
    "Run `remory restore FILE`, or move it away to start afresh.": "Restore a backup, or move it away to start afresh.",
    "`{key}` must be {wanted}.": "It must be {wanted}.",
}
"""Where the engine names a command, what a window says instead."""

SENTENCES = (
    "There is no vault yet, and nowhere to keep its key: {reason}.",
    "The vault is locked: {reason}.",
    "this system has no usable keyring",
    "the keyring is locked",
    "the keyring has not been set up",
    "the keyring did not keep the key",
    "the keyring does not hold this vault's key",
    "The vault is locked with a passphrase.",
    "The vault was locked by its owner.",
    "Wrong passphrase or recovery key.",
    "Wrong recovery key; this vault has no passphrase.",
    "The key is 8 groups of 4 letters and digits.",
    "{path} was written by a newer Remory.",
    "Upgrade Remory.",
    "{path} is not a Remory vault.",
    "The key file {path} is damaged.",
    "Remory is stopping.",
    "Remory's engine stopped answering ({error}).",
    "Remory did not start within {seconds} seconds.",
    "Cannot read {path}: {reason}.",
    "Cannot write {path}: {reason}.",
    "{path} is read-only.",
    "Check its permissions.",
    "Check the path and its permissions.",
    "Check the folder's free space and permissions.",
    "Check the folder's permissions and free space.",
    "Nothing was changed.",
    "No setting was changed.",
    "Remory changed nothing.",
    "Split it into smaller parts.",
    "There is no memory with the id {id}.",
    "{count} memories could not be embedded, and are found by keyword only.",
    "Capture is paused.",
    "See the log.",
    "The chat model {name} is not used: it got {right} of {total} right in the check.",
    "The chat model {name} is not used until it has passed the check.",
    "The chat model failed on {count} texts, which rules alone have read.",
    "Cannot download {file} from {host}: {reason}.",
    "Check the network and try again: the download resumes.",
    "{path} is not a GGUF file.",
    "The setting {key} is not a web address.",
    "Give one such as http://localhost:11434.",
    "{path} is not a Remory backup.",
    "{path} exists, and is not a backup.",
    "It was left alone.",
    "Choose another name.",
    "{path} cannot be restored.",
    "The backup {path} is damaged: {cause}.",
    "Take another backup.",
    "Wrong passphrase or recovery key for {path}.",
    "Wrong passphrase.",
    "The key was not changed.",
    "The new key is kept under the passphrase, so that is needed.",
    "No WebDAV address is set.",
    "The vault takes the backup's recovery key, and its passphrase unless REMORY_PASSPHRASE gives one.",
    "It is a backup of another vault, and takes the present one's place: the two are not joined.",
    "To have the memories of both, export one vault and import that into the other.",
    "These settings go back to the values that they had then: {keys}.",
    "Set them again if you still want the later ones.",
    "Diary entries and references that you erased come back: {count}.",
    "Memories that were erased after the backup was made come back, and tokens that were revoked after it work again.",
    "Searched by keywords alone.",
    "An import is running.",
    "{path} was changed by another program just now.",
    "Rename or remove that entry, then try again.",
    "{path} has no entry for Remory.",
    "Remory is switched off in {path}.",
    "Turn it on in {client}.",
    "Its hooks for {events} are missing.",
    "Its rule is missing.",
    "Its extension is missing or out of date.",
    "Its token has been replaced, revoked or lost.",
    "The agent {name} is revoked.",
    "It runs {program}, which is missing or cannot be run.",
    "Start a new Claude Code session.",
    "/mcp there should list remory.",
    "Quit Claude Desktop from its menu, and start it again.",
    "Start a new Codex session, and trust Remory's hooks in /hooks: until then Codex skips them.",
    "Restart Cursor.",
    "Restart VS Code, and allow the server to start if it asks.",
    "Start a new Gemini CLI session.",
    "It runs servers only in folders that you have trusted.",
    "Start a new Cline task.",
    "Start a new pi session.",
    "Restart OpenClaw's gateway.",
    "Turn on remory among the integrations of an LM Studio chat.",
)
"""Shown as they are, or translated."""

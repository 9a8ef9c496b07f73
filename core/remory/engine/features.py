"""The one list of features. Each may import those before it."""

from remory.features.admin.feature import ADMIN
from remory.features.ask.feature import ASK
from remory.features.backup.feature import BACKUP
from remory.features.capture.feature import CAPTURE
from remory.features.chat.feature import CHAT
from remory.features.connect.feature import CONNECT
from remory.features.conversations.feature import CONVERSATIONS
from remory.features.dream.feature import DREAM
from remory.features.graph.feature import GRAPH
from remory.features.history.feature import HISTORY
from remory.features.hooks.feature import HOOKS
from remory.features.learning.feature import LEARNING
from remory.features.memories.feature import MEMORIES
from remory.features.notes.feature import NOTES
from remory.features.projects.feature import PROJECTS
from remory.features.recall.feature import RECALL
from remory.features.review.feature import REVIEW
from remory.features.strength.feature import STRENGTH
from remory.features.transfer.feature import TRANSFER
from remory.features.working.feature import WORKING
from remory.vault.feature import Features

FEATURES = Features(
    CHAT,
    MEMORIES,
    RECALL,
    ASK,
    CAPTURE,
    NOTES,
    GRAPH,
    LEARNING,
    STRENGTH,
    REVIEW,
    DREAM,
    PROJECTS,
    HISTORY,
    WORKING,
    HOOKS,
    CONVERSATIONS,
    BACKUP,
    TRANSFER,
    CONNECT,
    ADMIN,
)

"""What `graph` gives the engine."""

from remory.features.graph import handlers, links
from remory.features.graph.name_worker import NameWorker
from remory.features.graph.tables import TABLES
from remory.features.graph.worker import GraphWorker
from remory.vault.feature import Feature

GRAPH = Feature(handlers=(handlers, links), workers=(NameWorker, GraphWorker), tables=TABLES)

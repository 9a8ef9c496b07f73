"""What `graph` gives the engine."""

from remory.features.graph import handlers, links
from remory.features.graph.name_worker import NameReading
from remory.features.graph.tables import TABLES
from remory.features.graph.worker import GraphReader
from remory.vault.feature import Feature

GRAPH = Feature(handlers=(handlers, links), workers=(NameReading, GraphReader), tables=TABLES)

"""Agents: telling who is calling, and the owner's operations on them."""

import secrets

from remory.base.clock import to_datetime
from remory.errors import InvalidInput, NotFound, Unauthorized
from remory.operations.agents import (
    Agent,
    AgentChanged,
    AgentList,
    Agents,
    IssuedToken,
    IssueToken,
    LimitAgent,
    RevokeAgent,
)
from remory.operations.fields import PRIVATE
from remory.store.database import Connection
from remory.store.journal import Batch
from remory.store.records import AgentRecord, pack, select, select_one, unpack
from remory.vault.access import Caller, Credentials, private_scope_error, token_digest
from remory.vault.call import CURRENT_PROJECT, Call
from remory.vault.feature import handles
from remory.vault.vault import Vault


@handles(Agents)
def agents(call: Call, request: Agents) -> AgentList:
    with call.read() as connection:
        return AgentList(agents=[agent_view(agent) for agent in select(connection, AgentRecord, "1 ORDER BY name")])


@handles(IssueToken)
def issue_token(call: Call, request: IssueToken) -> IssuedToken:
    token = f"remory_{secrets.token_urlsafe(32)}"
    with call.change() as batch:
        return IssuedToken(batch=batch.id, agent=_set_up(call, batch, request, token), token=token)


@handles(LimitAgent)
def limit_agent(call: Call, request: LimitAgent) -> AgentChanged:
    if request.read_only is None and request.scopes is None:
        raise InvalidInput("There is no limit to change.", "Give `read_only` or `scopes`.")
    with call.change() as batch:
        return AgentChanged(batch=batch.id, agent=_set_up(call, batch, request))


@handles(RevokeAgent)
def revoke_agent(call: Call, request: RevokeAgent) -> AgentChanged:
    with call.change() as batch:
        if (agent := _named(batch.connection, request.name)) is None:
            raise NotFound("There is no agent named {name}.", "`remory agents list` shows them.", name=request.name)
        revoked = agent._replace(revoked=1, token_digest=None)
        batch.update(agent, revoked)
    return AgentChanged(batch=batch.id, agent=agent_view(revoked))


def identify(vault: Vault, credentials: Credentials) -> Caller:
    """Returns the caller for the credentials. It runs on every call, so a new limit holds for open connections."""
    if credentials.is_owner:
        return Caller()
    with vault.database.read() as connection:
        if credentials.token_digest:
            agent = select_one(connection, AgentRecord, "token_digest = ?", credentials.token_digest)
        else:
            agent = _named(connection, credentials.agent)
    if agent is None and credentials.agent and not credentials.token_digest:
        # A name comes with the owner's token. Its first use is no change of the owner's, so it is not journalled.
        with vault.database.write() as connection:
            sql = "INSERT OR IGNORE INTO agent (name, created, read_only, revoked) VALUES (?, ?, 0, 0)"
            connection.execute(sql, (credentials.agent, vault.clock()))
            agent = _named(connection, credentials.agent)
    if agent is None or agent.revoked:
        raise Unauthorized(
            "This agent's access has been revoked.", "The owner can renew it with `remory agents token`."
        )
    return Caller(agent.name, bool(agent.read_only), tuple(unpack(agent.scopes)))


def _named(connection: Connection, name: str | None) -> AgentRecord | None:
    return select_one(connection, AgentRecord, "name = ?", name)


def agent_view(agent: AgentRecord) -> Agent:
    return Agent(
        name=agent.name,
        read_only=bool(agent.read_only),
        scopes=unpack(agent.scopes),
        revoked=bool(agent.revoked),
        has_token=agent.token_digest is not None,
        created=to_datetime(agent.created),
    )


def _set_up(call: Call, batch: Batch, request: IssueToken | LimitAgent, token: str | None = None) -> Agent:
    """Applies a token or limits to an agent. An unknown name makes a new one, to be limited before its first call."""
    before = _named(batch.connection, request.name)
    agent = before or AgentRecord(0, request.name, batch.now)
    if token:
        agent = agent._replace(token_digest=token_digest(token), revoked=0)
    if request.read_only is not None:
        agent = agent._replace(read_only=int(request.read_only))
    if request.scopes is not None:
        if PRIVATE in request.scopes:
            raise private_scope_error()
        named = (
            call.scope_to_write(batch.connection, scope, None) if scope == CURRENT_PROJECT else scope
            for scope in request.scopes
        )
        agent = agent._replace(scopes=pack(named))
    if before:
        batch.update(before, agent)
    else:
        batch.insert(agent)
    return agent_view(agent)

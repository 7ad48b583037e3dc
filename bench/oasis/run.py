"""The work of bench/models/platform.yaml on OASIS: run.py USERS ROUNDS [URL].

Without a URL, its platform is called directly. With one, its agents ask that server, which must be on the loopback
address. The last line printed is JSON. The database and OASIS's logs go to the working folder.
"""

import asyncio
import json
import os
import random
import sys
import time
from urllib.parse import urlparse

DATABASE = os.path.abspath("oasis.db")
os.environ.update(OASIS_DB_PATH=DATABASE, HF_HUB_OFFLINE="1", LANGFUSE_ENABLED="false", NO_PROXY="127.0.0.1")
os.makedirs("log", exist_ok=True)

import oasis
from camel.models.openai_compatible_model import OpenAICompatibleModel
from camel.utils import BaseTokenCounter
from oasis import ActionType, AgentGraph, LLMAction, Platform, SocialAgent, UserInfo

OPENING_POSTS = 100
TEXT = "I doubt that the plan will help transport."


class CharacterCounter(BaseTokenCounter):
    """The usual counter downloads its vocabulary. This one needs no network, and costs OASIS less time."""

    def count_tokens_from_messages(self, messages):
        return len(str(messages)) // 4

    def encode(self, text):
        return [ord(letter) for letter in text]

    def decode(self, token_ids):
        return "".join(map(chr, token_ids))


def new_platform():
    return Platform(DATABASE, recsys_type="reddit", show_score=True, max_rec_post_len=100, refresh_rec_post_count=5)


async def open_with_posts(platform, users):
    for number in range(OPENING_POSTS):
        await platform.create_post(number % users, "An opening post.")


async def timed(platform, users, rounds, play_round):
    seconds = []
    for _ in range(rounds):
        started = time.perf_counter()
        await play_round()
        seconds.append(time.perf_counter() - started)
    actions = dict(platform.db.execute("SELECT action, count(*) FROM trace GROUP BY action"))
    # OASIS turns errors into return values, so a broken run would otherwise look like a fast one.
    if actions.get("refresh") != users * rounds or not actions.get("create_comment") or not actions.get("like_post"):
        raise SystemExit(f"OASIS did not do the work: {actions}")
    return {"rates": [users / each for each in seconds], "rate": users * rounds / sum(seconds), "actions": actions}


async def on_rules(users, rounds):
    platform = new_platform()
    for user in range(users):
        await platform.sign_up(user, (f"user{user}", f"User {user}", ""))
    await open_with_posts(platform, users)

    async def play_round():
        await platform.update_rec_table()
        for user in range(users):
            post = random.choice((await platform.refresh(user))["posts"])["post_id"]
            draw = random.random()
            if draw < 0.1:
                await platform.create_post(user, TEXT)
            elif draw < 0.3:
                await platform.create_comment(user, (post, TEXT))
            elif draw < 0.7:
                await platform.like_post(user, post)
            else:
                await platform.do_nothing(user)

    return await timed(platform, users, rounds, play_round)


async def on_model(users, rounds, url):
    if urlparse(url).hostname != "127.0.0.1":
        raise SystemExit("The server must be at 127.0.0.1.")
    model = OpenAICompatibleModel("bench", api_key="none", url=url, token_counter=CharacterCounter())
    actions = [ActionType.CREATE_POST, ActionType.CREATE_COMMENT, ActionType.LIKE_POST, ActionType.DO_NOTHING]
    graph = AgentGraph()
    for user in range(users):
        about = UserInfo(user_name=f"user{user}", name=f"User {user}", description="", recsys_type="reddit")
        graph.add_agent(SocialAgent(user, about, model=model, agent_graph=graph, available_actions=actions))
    platform = new_platform()
    environment = oasis.make(agent_graph=graph, platform=platform, database_path=DATABASE)
    await environment.reset()
    await open_with_posts(platform, users)
    result = await timed(
        platform, users, rounds, lambda: environment.step({agent: LLMAction() for _, agent in graph.get_agents()})
    )
    await environment.close()
    return result


random.seed(1)
users, rounds, *url = sys.argv[1:]
print(json.dumps(asyncio.run((on_model if url else on_rules)(int(users), int(rounds), *url))))

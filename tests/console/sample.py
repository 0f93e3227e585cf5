"""Invented conversations, for the tests and the screenshot."""

import asyncio
from datetime import UTC, datetime, timedelta

from tests.deployment import idle

CHATS = {
    ("introductions", "maya", 24): [
        "I live in Porto. I work as a nurse.",
        "Good to know. I will keep shift work in mind.",
        "I'm allergic to peanuts.",
        "Noted: no peanuts.",
    ],
    ("the-move", "maya", 9): [
        "I moved to Lisbon last week.",
        "Congratulations on the move!",
        "My sister Inês is a vegetarian.",
        "I will remember that when you cook for her.",
    ],
    ("bike-repair", "jonas", 4): [
        "I own a steel touring bike.",
        "What does it need?",
        "New brake pads.",
        "Rim or disc?",
    ],
    ("dinner-plans", "maya", 0): [
        "My sister is visiting on Saturday and I want to take her out.",
        "Lovely. Lunch or dinner?",
        "Dinner, around eight, for under 60 euros.",
        "That leaves plenty of choice. Any cuisine in mind?",
        "Maybe Thai. Is there anything my sister or I can't eat?",
    ],
}


async def play(turnlog):
    await turnlog.update_store(summary_threshold=5, summary_retain=1)
    for (session, owner, days_ago), lines in CHATS.items():
        began = datetime.now(UTC) - timedelta(days=days_ago, minutes=5)
        for index, line in enumerate(lines):
            said = began + timedelta(seconds=index // 2 * 40 + index % 2 * 2)
            await turnlog.append_turn(session, ("user", "assistant")[index % 2], line, owner_id=owner, created_at=said)
            await asyncio.sleep(0.002)  # times are kept to the millisecond, and each turn should have its own
    await idle(turnlog)

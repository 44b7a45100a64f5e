"""Invented Grok exports."""

import json


def render(card_id="k1", kind="render_inline_citation"):
    argument = '<argument name="citation_id">4</argument>'
    return f'<grok:render card_id="{card_id}" type="{kind}">\n{argument}\n</grok:render>'


def cards(*items):
    return {"card_attachments_json": [json.dumps({"id": "k1", **item}) for item in items]}


def chat(*responses, **about):
    """Responses "r1", "r2" and so on, a second apart, alternating from the person."""
    items = [
        {
            "_id": f"r{number}",
            "parent_response_id": f"r{number - 1}",
            "sender": "human" if number % 2 else "ASSISTANT",
            "create_time": {"$date": {"$numberLong": f"{1_772_359_200 + number}000"}},
            **({"message": response} if isinstance(response, str) else response),
        }
        for number, response in enumerate(responses, 1)
    ]
    return {
        "conversation": {"id": "c1", "title": "Tides", **about},
        "responses": [{"response": item} for item in items],
    }

"""Loopback servers that speak each provider's protocol, and refuse what the real one refuses."""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

REPLY = {
    "commands": [{"do": "set", "name": "party_size", "value": "4", "quote": "for 4"}],
    "language": "en",
}
KEY = "dummy"


@dataclass
class Refusal(Exception):
    status: int
    message: str
    headers: dict = field(default_factory=dict)


def refuse_if(condition, message, status=400):
    if condition:
        raise Refusal(status, message)


def check_schema(node, refused=("default", "maxLength", "maxItems", "minimum", "$ref")):
    """The rules of strict schemas at OpenAI, Azure and Anthropic, taken together."""
    for word in refused:
        refuse_if(word in node, f"Invalid schema: '{word}' is not permitted.")
    fields = node.get("properties", {})
    if node.get("type") == "object":
        refuse_if(node.get("additionalProperties") is not False, "Invalid schema: it is open.")
        refuse_if(set(node.get("required", ())) != set(fields), "Invalid schema: 'required'.")
    for child in [*fields.values(), *node.get("anyOf", ()), *filter(None, [node.get("items")])]:
        check_schema(child, refused)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, headers = self.server, {}
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        server.requests.append(body)
        try:
            if server.faults and (fault := server.faults.pop(0)):
                raise fault
            status, answer = 200, server.answer(self.path, body)
        except Refusal as refusal:
            status, answer, headers = refusal.status, server.error(refusal), refusal.headers
        self.send(status, answer, headers)

    def do_GET(self):
        self.send(200, {"data": [{"id": "m", "owned_by": self.server.owner}]}, {})

    def send(self, status, answer, headers):
        data = json.dumps(answer).encode()
        self.send_response(status)
        headers = headers | {"content-type": "application/json", "content-length": len(data)}
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


class StandIn(ThreadingHTTPServer):
    content = json.dumps(REPLY)
    thinks = 0
    """The tokens that it spends before it writes."""
    takes_temperature = True
    owner = "system"

    def __init__(self, **traits):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url, self.requests, self.faults = f"http://127.0.0.1:{self.server_port}", [], []
        vars(self).update(traits)
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def options(self):
        return {"base_url": self.url, "api_key": KEY}

    def error(self, refusal):
        return {"error": {"message": refusal.message, "code": refusal.status}}

    def write(self, settings, cap):
        """The content, and whether the cap cut it off."""
        refuse_if(
            settings.get("temperature", 1) != 1 and not self.takes_temperature,
            "Unsupported value: 'temperature' does not support 0 with this model.",
        )
        self.cap = cap
        room = max((cap or 10**6) - self.thinks, 0) * 4
        return self.content[:room], len(self.content) > room


class OpenAI(StandIn):
    formats = ("json_schema", "json_object")
    caps = ("max_completion_tokens",)
    responses_only = False

    def answer(self, path, body):
        if path.endswith("/responses"):
            return self.respond(body)
        refuse_if(self.responses_only, "This model is only supported in v1/responses.", 404)
        for name in {"max_tokens", "max_completion_tokens"} - set(self.caps):
            refuse_if(name in body, f"Unsupported parameter: '{name}'.")
        if wanted := body.get("response_format"):
            self.check_format(wanted)
        content, cut = self.write(body, body.get(self.caps[0]))
        message = {"role": "assistant", "content": content}
        return {
            "id": "1",
            "model": "m",
            "choices": [
                {"index": 0, "message": message, "finish_reason": "length" if cut else "stop"}
            ],
            "usage": {"prompt_tokens": 11, "completion_tokens": 7, "total_tokens": 18},
        }

    def check_format(self, wanted):
        refuse_if(wanted["type"] not in self.formats, "This response_format type is unavailable.")
        refuse_if("schema" in wanted, "Unknown parameter: 'response_format.schema'.")
        check_schema(wanted.get("json_schema", {}).get("schema", {}))

    def respond(self, body):
        check_schema(body["text"]["format"]["schema"])
        text, _ = self.write(body, body["max_output_tokens"])
        content = [{"type": "output_text", "text": text, "annotations": []}]
        return {
            "id": "1",
            "model": "m",
            "status": "completed",
            "output": [{"type": "message", "id": "m1", "role": "assistant", "content": content}],
            "usage": {"input_tokens": 11, "output_tokens": 7, "total_tokens": 18},
        }


class Azure(OpenAI):
    def options(self):
        return {"azure_endpoint": self.url, "api_key": KEY, "api_version": "2024-10-21"}

    def answer(self, path, body):
        refuse_if(not path.startswith("/openai/deployments/"), "Resource not found", 404)
        return super().answer(path, body)


class LlamaCppPython(OpenAI):
    """It ignores the newer name of the cap, and takes a schema only beside `json_object`."""

    caps = ("max_tokens", "max_completion_tokens")

    def check_format(self, wanted):
        complaint = "('body', 'response_format', 'type'): Input should be 'text' or 'json_object'"
        refuse_if(wanted["type"] != "json_object", complaint, 500)
        check_schema(wanted["schema"], refused=())


class LlamaCpp(OpenAI):
    owner, caps = "llamacpp", ("max_tokens", "max_completion_tokens")

    def check_format(self, wanted):
        check_schema(wanted["json_schema"]["schema"], refused=())


class Anthropic(StandIn):
    takes_schema = takes_forced_tool = True

    def answer(self, path, body):
        refuse_if("max_tokens" not in body, "max_tokens: Field required")
        if wanted := body.get("output_config", {}).get("format"):
            refuse_if(not self.takes_schema, "This model does not support output_config.format.")
            check_schema(wanted["schema"])
        forced = body.get("tool_choice", {}).get("name")
        refuse_if(forced and not self.takes_forced_tool, "tool_choice is not supported.")
        text, cut = self.write(body, body["max_tokens"])
        blocks = [{"type": "thinking", "thinking": "{}", "signature": "s"}] * bool(self.thinks)
        if forced and not cut:
            blocks.append(
                {"type": "tool_use", "id": "t", "name": forced, "input": json.loads(text)}
            )
        elif text:
            blocks.append({"type": "text", "text": text})
        return {
            "id": "1",
            "type": "message",
            "role": "assistant",
            "model": body["model"],
            "content": blocks,
            "stop_reason": "max_tokens" if cut else "end_turn",
            "usage": {"input_tokens": 11, "output_tokens": 7},
        }


class Gemini(StandIn):
    def answer(self, path, body):
        settings = body["generationConfig"]
        refuse_if(settings.get("responseMimeType") != "application/json", "It was not asked.", 418)
        check_schema(settings["responseJsonSchema"])
        text, cut = self.write(settings, settings.get("maxOutputTokens"))
        content = {"role": "model", "parts": [{"text": text}] if text else []}
        return {
            "candidates": [{"content": content, "finishReason": "MAX_TOKENS" if cut else "STOP"}],
            "usageMetadata": {
                "promptTokenCount": 11,
                "candidatesTokenCount": 7,
                "totalTokenCount": 18,
            },
        }


class Ollama(StandIn):
    def options(self):
        return {"base_url": self.url}

    def error(self, refusal):
        return {"error": refusal.message}

    def answer(self, path, body):
        check_schema(body["format"])
        text, cut = self.write(body["options"], body["options"].get("num_predict"))
        return {
            "model": body["model"],
            "message": {"role": "assistant", "content": text},
            "done": True,
            "done_reason": "length" if cut else "stop",
            "prompt_eval_count": 11,
            "eval_count": 7,
        }

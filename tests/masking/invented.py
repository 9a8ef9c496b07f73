"""Secrets made at run time, so that no scanner takes the repository for a leak."""

import base64
import random
import string
import textwrap

ALPHANUMERIC = string.ascii_letters + string.digits
URL_SAFE = ALPHANUMERIC + "-_"
BASE32 = string.ascii_uppercase + "234567"
HEX = "0123456789abcdef"


class Inventor:
    def __init__(self, seed=0):
        self._random = random.Random(seed)

    def chars(self, length, alphabet=ALPHANUMERIC):
        return "".join(self._random.choices(alphabet, k=length))

    def base64(self, size):
        return base64.b64encode(self._random.randbytes(size)).decode()

    def github_token(self):
        return "ghp_" + self.chars(36)

    def pem(self, label="RSA PRIVATE KEY"):
        return "\n".join((f"-----BEGIN {label}-----", *textwrap.wrap(self.base64(590), 64), f"-----END {label}-----"))

    def known_keys(self):
        """Pairs of a kind and a key."""
        chars, digits = self.chars, string.digits
        return [
            ("anthropic-key", f"sk-ant-api03-{chars(93, URL_SAFE)}AA"),
            ("anthropic-key", f"sk-ant-oat01-{chars(95, URL_SAFE)}"),
            ("openai-key", f"sk-proj-{chars(156, URL_SAFE)}"),
            ("api-key", f"sk-{chars(48)}"),
            ("api-key", f"sk-{chars(32, HEX)}"),
            ("api-key", f"sk-or-v1-{chars(64, HEX)}"),
            ("github-token", self.github_token()),
            ("github-token", f"github_pat_{chars(22)}_{chars(59)}"),
            ("gitlab-token", f"glpat-{chars(20, URL_SAFE)}"),
            ("google-key", f"AIza{chars(35, URL_SAFE)}"),
            ("google-key", f"GOCSPX-{chars(28, URL_SAFE)}"),
            ("google-key", f"ya29.{chars(120, URL_SAFE)}"),
            ("slack-token", f"xoxb-{chars(12, digits)}-{chars(13, digits)}-{chars(24)}"),
            ("stripe-key", f"sk_live_{chars(99)}"),
            ("stripe-key", f"whsec_{chars(32)}"),
            ("aws-key", f"AKIA{chars(16, BASE32)}"),
            ("huggingface-token", f"hf_{chars(34, string.ascii_letters)}"),
            ("npm-token", f"npm_{chars(36)}"),
            ("jwt", f"eyJ{chars(33)}.eyJ{chars(90, URL_SAFE)}.{chars(43, URL_SAFE)}"),
            ("remory-token", f"remory_{chars(43, URL_SAFE)}"),
            ("remory-token", f"remory_owner_{chars(43, URL_SAFE)}"),
            ("recovery-key", "-".join(chars(4, BASE32) for _ in range(8))),
        ]

    def rule_set_keys(self):
        """Keys that Remory has no rule of its own for."""
        chars = self.chars
        return [
            f"gsk_{chars(52)}",
            f"dop_v1_{chars(64, HEX)}",
            f"SG.{chars(22)}.{chars(43)}",
            f"shpat_{chars(32, HEX)}",
            f"lin_api_{chars(40)}",
            f"pplx-{chars(48)}",
            f"pypi-AgEIcHlwaS5vcmc{chars(150, URL_SAFE)}",
            f"dapi{chars(32, HEX)}",
            f"PMAK-{chars(24, HEX)}-{chars(34, HEX)}",
            f"xai-{chars(80)}",
        ]

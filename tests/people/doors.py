"""Ways in, as a person takes them."""

from concurrent.futures import ThreadPoolExecutor

from tests.support.story import ok

PASSWORD = "kočka leze dírou"
NEWCOMER = "jana@studio.example"


def visitor(handin):
    return handin.client(Origin=handin.base_url)


def sign_in(client, email, password):
    return client.post("/v1/session", json={"email": email, "password": password})


def token_of(url):
    return url.rpartition("/")[2]


def mailed_tokens(handin, to):
    links = (link for mail in handin.mail(to) for link in mail.links)
    return [token_of(link) for link in links if "/#/link/" in link]


def invite(handin, email=NEWCOMER):
    ok(handin.owner.post("/v1/team", json={"email": email}))
    return mailed_tokens(handin, email)[-1]


def look_up(handin, token):
    return handin.anonymous.post("/v1/links/lookup", json={"token": token})


def use(client, token, password=PASSWORD, **more):
    return client.post("/v1/links/use", json={"token": token, "password": password, **more})


def is_signed_in(client):
    return client.get("/v1/session").status_code == 200


def at_once(work, clients):
    with ThreadPoolExecutor(len(clients)) as pool:
        return sorted(reply.status_code for reply in pool.map(work, clients))

"""`handin deploy` and `handin doctor`, as far as an emulator goes."""

import json
import re
from uuid import uuid4

import httpx
import pytest
from botocore.session import Session

from chalicelib.services import jobs, operating
from chalicelib.store.jobs import Job, job_key, put_job
from infra.deploy import parameters, release, rollout, trimming, wheels
from infra.deploy.stack import find_stack, operator_client, region, runtime_of
from infra.template import build_template
from tests.deploy.commands import handin_says
from tests.support.emulator import running_ministack
from tests.support.harness import CLIENT, ITEMS

FIRST = ("--owner", "Olga@Studio.example", "--mail-from", "hello@studio.example")
NOT_EMULATED = {
    "AWS::CloudFront::Function",
    "AWS::CloudFront::OriginAccessControl",
    "AWS::CloudFront::ResponseHeadersPolicy",
}


def emulated_template():
    """The real one, with three resources made inert and the method ANY spelled out."""
    template = build_template()
    for resource in template["Resources"].values():
        if resource["Type"] in NOT_EMULATED:
            resource["Type"] = "AWS::CloudFormation::WaitConditionHandle"
    for path in template["Resources"]["RestApi"]["Properties"]["Body"]["paths"].values():
        path |= dict.fromkeys(["get", "post"], path.pop("x-amazon-apigateway-any-method"))
    return template


@pytest.fixture(scope="module", autouse=True)
def emulator(tmp_path_factory):
    with (
        running_ministack(tmp_path_factory.mktemp("ministack")) as ministack,
        pytest.MonkeyPatch.context() as patch,
    ):
        # The emulator runs functions on this interpreter, which has the libraries.
        patch.setattr(wheels, "install", lambda *_: None)
        patch.setattr(trimming, "trim", lambda *_: None)
        patch.setattr(release, "build_template", emulated_template)
        patch.setattr(rollout, "POLL_SECONDS", 0.05)
        yield ministack.url


@pytest.fixture
def name():
    return f"handin-{uuid4().hex[:6]}"


def deploy(name, *options, **expected):
    return handin_says("deploy", "--stack", name, *options, **expected)


def through_the_gateway(emulator, name):
    """What CloudFront would send to its origin."""
    function = operator_client("lambda").get_function_configuration(FunctionName=f"{name}-api")
    secret = function["Environment"]["Variables"]["HANDIN_ORIGIN_SECRET"]
    apis = operator_client("apigateway").get_rest_apis()["items"]
    api = next(api["id"] for api in apis if api["name"] == name)
    headers = {"X-Handin-Origin": secret, "Origin": find_stack(name).outputs["BaseUrl"]}
    base_url = f"{emulator}/_aws/execute-api/{api}/live"
    return httpx.Client(base_url=base_url, headers=headers, trust_env=False, timeout=60)


def test_a_first_deploy_works_and_a_second_keeps_data_and_keys(emulator, name):
    said = deploy(name, *FIRST)
    first = find_stack(name)
    assert "MainTable: CREATE_COMPLETE" in said
    assert "_dmarc.studio.example" in said
    assert f"handin doctor --stack {name} --region {region()}" in said
    token = re.search(rf"{first.outputs['BaseUrl']}/dashboard/#/link/(\S+)", said)[1]
    page = operator_client("s3").head_object(
        Bucket=first.outputs["WebBucket"], Key="portal/main.js"
    )
    assert page["ContentType"].startswith("text/javascript")

    with through_the_gateway(emulator, name) as api:
        joined = api.post(
            "/v1/links/use", json={"token": token, "password": "a long enough phrase"}
        )
        assert "olga@studio.example" in joined.text
        api.headers["Cookie"] = joined.headers["Set-Cookie"].partition(";")[0]
        definition = {"project_name": "Bistro", "client": CLIENT, "items": ITEMS}
        created = api.post("/v1/intakes", json=definition).json()
        assert api.get("/v1/nothing").json()["error"] == "not_found"
        assert api.get("/v1/intakes", headers={"X-Handin-Origin": ""}).status_code == 403

        operator_client("s3").put_object(Bucket=first.outputs["WebBucket"], Key="old.js", Body=b"")
        assert "/link/" not in deploy(name, "--set", "LogRetentionDays=7")
        second = find_stack(name)
        assert second.parameters == first.parameters | {"LogRetentionDays": "7"}
        assert second.outputs["Table"] == first.outputs["Table"]
        assert second.outputs["KmsKey"] == first.outputs["KmsKey"]
        assert len(operating.all_accounts(runtime_of(name))) == 1
        pages = operator_client("s3").list_objects_v2(Bucket=second.outputs["WebBucket"])
        assert "old.js" not in str(pages)
        kept = api.get(f"/v1/intakes/{created['intake_id']}").json()
        assert kept["portal_url"] == created["portal_url"]


def test_a_failed_deploy_names_its_cause_and_can_be_run_again(name, monkeypatch):
    broken = emulated_template()
    broken["Resources"]["MailTopic"]["Type"] = "AWS::SNS::Nonsense"
    with monkeypatch.context() as patch:
        patch.setattr(release, "build_template", lambda: broken)
        assert re.search(r"MailTopic: .*Nonsense", deploy(name, *FIRST, exit_code=1))
    assert "/dashboard/#/link/" in deploy(name, *FIRST)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ((), "needs --owner"),
        (("--owner", "olga", "--mail-from", "hello@studio.example"), "olga is not a plain"),
        ((*FIRST, "--domain", "handin.studio.example"), "us-east-1"),
        ((*FIRST, "--domain", "https://handin.studio.example"), "takes a host name"),
        ((*FIRST, "--stack", "My_Stack"), "small letters"),
    ],
)
def test_a_mistake_is_refused_before_anything_is_made(name, options, cause):
    assert cause in deploy(name, *options, exit_code=1)
    assert not find_stack(f"{name}-releases")


def test_an_upgrade_in_the_wrong_region_says_where_it_looked(name, monkeypatch):
    monkeypatch.setattr("infra.deploy.stack.session", Session)  # one that has no region yet
    elsewhere = {"AWS_DEFAULT_REGION": "us-east-1", "AWS_REGION": "eu-north-1"}
    missing = f"There is no stack {name} in eu-north-1"
    assert missing in deploy(name, exit_code=1, **elsewhere)
    assert missing in handin_says("account", "list", "--stack", name, exit_code=1, **elsewhere)


@pytest.mark.parametrize(
    ("quota", "given", "jobs"),
    [(10, {}, "3"), (1000, {}, "20"), (10, {"JobConcurrency": "8"}, "8")],
)
def test_jobs_leave_the_api_room_in_a_new_accounts_quota(monkeypatch, quota, given, jobs):
    monkeypatch.setattr(parameters, "lambda_quota", lambda: quota)
    assert parameters.settle({"MailFrom": "a@new.example"} | given, None)["JobConcurrency"] == jobs


def test_mail_is_paced_below_what_ses_allows():
    allowed = operator_client("sesv2").get_account()["SendQuota"]["MaxSendRate"]
    assert 0 < float(parameters.settle({"MailFrom": "a@new.example"}, None)["MailRate"]) < allowed


def test_a_strangers_stack_is_left_alone(name):
    template = json.dumps({"Resources": {"Queue": {"Type": "AWS::SQS::Queue"}}})
    rollout.Rollout(name, print).apply(None, TemplateBody=template)
    assert "is not Handin's" in deploy(name, *FIRST, exit_code=1)


def test_missing_credentials_and_region_are_named(name, monkeypatch):
    monkeypatch.setattr(
        "infra.deploy.stack.session", Session
    )  # one that has found no credentials yet
    no_keys = {"AWS_ACCESS_KEY_ID": None, "AWS_SECRET_ACCESS_KEY": None}
    assert "No AWS credentials" in deploy(name, *FIRST, exit_code=1, **no_keys)
    assert "No AWS region" in deploy(name, *FIRST, exit_code=1, AWS_DEFAULT_REGION=None)


def test_an_identity_that_others_made_is_used_as_it_is():
    operator_client("sesv2").create_email_identity(EmailIdentity="known.example")
    assert parameters.settle({"MailFrom": "a@known.example"}, None)["CreateMailIdentity"] == "false"
    assert parameters.settle({"MailFrom": "a@new.example"}, None)["CreateMailIdentity"] == "true"


def test_the_doctor_finds_late_jobs_and_dead_letters(name):
    assert "There is no stack" in handin_says("doctor", "--stack", name, exit_code=1)
    deploy(name, *FIRST)
    runtime, queue = runtime_of(name), find_stack(name).outputs["DeadLetterQueueUrl"]
    long_ago = runtime.now().replace(year=2020, day=1)
    stuck = Job(
        "purge", "acc_1", long_ago, leased_until=runtime.now().timestamp() + jobs.LEASE_SECONDS
    )
    runtime.rows.commit([put_job(job_key("intake#1", "purge"), stuck)])
    operator_client("sqs").send_message(QueueUrl=queue, MessageBody="[]")
    said = handin_says("doctor", "--stack", name, exit_code=1)
    assert "ok    Key" in said
    assert "FAIL  Jobs: 1 late" in said
    assert "FAIL  Dead letters: 1 waiting" in said
    assert "Could not check" not in said

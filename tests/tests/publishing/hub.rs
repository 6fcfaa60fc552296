//! A build that the model hub turns away.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};

use almanac_tests::{Output, assert_contains};

use crate::Publisher;
use crate::http::{WebServer, response};

#[test]
fn the_hub_is_asked_again_with_the_token_and_its_refusal_is_not_published() {
    let publisher = Publisher::new();
    let hub = WebServer::start(&publisher, |request, _| match request.number {
        0 => response("429 Too Many Requests\r\nRateLimit: \"resolvers\";r=0;t=1", &[]),
        1 => response("307 Temporary Redirect\r\nLocation: /api/resolve-cache/tokenizer.json", &[]),
        2 => response("200 OK", b"{}"),
        _ => response("429 Too Many Requests\r\nRetry-After: 3600", &[]),
    });
    let runtime = std::env::var_os("ALMANAC_ONNXRUNTIME").unwrap_or_else(|| {
        let cache = almanac_host::layout::user_cache().unwrap();
        cache.join(format!("onnxruntime/{DLL_PREFIX}onnxruntime{DLL_SUFFIX}")).into()
    });
    let mut build = publisher.repo.command("almanac-index");
    build.arg("build").env("ALMANAC_ONNXRUNTIME", runtime).env_remove("HF_HUB_OFFLINE");
    build.env("HF_ENDPOINT", hub.url()).env("HF_TOKEN", "made-up").env("no_proxy", "*");
    let complaints = Output::of(&mut build).error(0);
    assert_contains(&complaints, "Waiting 1 s");
    assert_contains(&complaints, "onnx/model.onnx");
    assert_contains(&complaints, "it asks for a wait of 3600 s");
    let requests = hub.requests.lock().unwrap();
    let tokens: Vec<_> = requests.iter().map(|request| request.header("authorization")).collect();
    assert_eq!(tokens, [Some("Bearer made-up"); 4]);

    let refusal = publisher.repo.indexer(&["publish", "--to", &publisher.store]).error(1);
    assert_contains(&refusal, "the model hub did not deliver the model");
    assert!(!publisher.repo.outside("store").exists());
    publisher.publish(&[]);
}

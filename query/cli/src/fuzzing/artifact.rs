//! An artifact or an overlay with right checksums and wrong contents, put to every tool and to the
//! language server.

use almanac_engine::session::Context;
use almanac_format::Artifact;
use almanac_tools::REGISTRY;

use super::arguments::{any_format, plausible};
use super::forgery::{forge, rebound};
use super::sample::SAMPLE;
use super::scratch::{ARTIFACT, call};
use super::{Choices, Scratch, editor};

const OVERLAY: &str = "index.alm.overlay";

pub(super) fn exercise(choices: &mut Choices, scratch: &Scratch) {
    plant(choices, scratch);
    let Ok(artifact) = Artifact::open_edited(&scratch.path(ARTIFACT)) else { return };
    if choices.one_in(4) {
        let _ = artifact.verify();
    }

    scratch.check_out();
    let open = || scratch.session_with_log(":memory:".into());
    let mut session = open();
    for tool in REGISTRY.tools() {
        let answer = call(&session, tool, plausible(tool, choices), any_format(choices));
        // An artifact that has been found out is refused at once, and the next tool would read none
        // of it.
        if answer.is_none() && Context::new(&session).graph().is_err() {
            session = open();
        }
    }
    editor::exercise(choices, scratch);
}

fn plant(choices: &mut Choices, scratch: &Scratch) {
    let path = scratch.path(ARTIFACT);
    let rebound = |overlay| rebound(overlay, &SAMPLE.artifact, &path);
    let overlay = SAMPLE.overlay.as_deref().filter(|_| !choices.one_in(3));
    match overlay {
        Some(overlay) if choices.one_in(2) => {
            scratch.write(ARTIFACT, &SAMPLE.artifact);
            scratch.write(OVERLAY, forge(&rebound(overlay), choices));
        }
        _ => {
            scratch.write(ARTIFACT, forge(&SAMPLE.artifact, choices));
            let Some(overlay) = overlay else { return };
            scratch.write(OVERLAY, rebound(overlay));
            let is_taken = Artifact::open_edited(&path).map_or(true, |it| it.is_edited());
            assert!(is_taken, "a sound overlay is ignored");
        }
    }
}

#[cfg(test)]
mod tests {
    use almanac_engine::session::{Options, Session};

    use super::*;
    use crate::fuzzing::forgery::resealed;

    #[test]
    fn a_panic_is_blamed_on_the_artifact_only_if_that_contradicts_itself() {
        let blame = |artifact: &[u8]| {
            let folder = tempfile::tempdir().unwrap();
            let root = folder.path().to_owned();
            let index = folder.path().join(ARTIFACT);
            std::fs::write(&index, artifact).unwrap();
            let options = Options { root: Some(root), index: Some(index), ..Options::default() };
            let context = Context::new(&Session::new(options).unwrap());
            context.guarded(|| context.graph().map(|_| panic!("a fault"))).unwrap_err().to_string()
        };
        assert!(blame(&SAMPLE.artifact).contains("internal error (a fault)"));

        let mut forged = SAMPLE.artifact.clone();
        let paths: Vec<_> = memchr::memmem::find_iter(&forged, b"app.py").collect();
        paths.into_iter().for_each(|at| forged[at] = b'z');
        assert!(
            blame(&resealed(forged, &SAMPLE.artifact))
                .contains("damaged (the files are out of order)")
        );
    }
}

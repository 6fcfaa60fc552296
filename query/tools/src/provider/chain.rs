//! Tries each provider and key in turn, and comes back to those that asked for a pause.

use std::fmt;
use std::io::Write;
use std::time::{Duration, Instant};

use almanac_engine::leash;
use almanac_engine::phrase::clip;
use almanac_host::settings::{AskSettings, ProviderSettings};
use serde::Serialize;

use super::mask::Mask;
use super::request::{Ending, Failure, Fault, Finish, Prompt, Provider};

/// As in the providers' own clients.
const MAX_RETRIES: u32 = 2;
/// Unless the provider states a wait; it doubles with each retry.
const FIRST_PAUSE: Duration = Duration::from_secs(1);
const MAX_ERROR_CHARS: usize = 400;

almanac_format::vocabulary! {
    /// How good a model a task needs.
    pub enum Tier {
        Local = 0 as "local",
        Standard = 1 as "standard",
        Complex = 2 as "complex",
        Expert = 3 as "expert",
    }
}

pub(crate) struct Chain<'a> {
    settings: &'a AskSettings,
    /// Each provider that has a model for the tier, with its place in the settings, from 1.
    links: Vec<(usize, &'a ProviderSettings, &'a str)>,
    verbose: bool,
    /// Gets each wait and failure as it happens.
    tell: fn(&str),
}

pub(crate) struct Completion {
    pub provider: String,
    pub model: String,
    pub text: String,
    pub finish: Finish,
    /// What to do if the answer reached the model's limit.
    pub more_room: &'static str,
}

#[derive(Serialize)]
pub(crate) struct FailedAttempt {
    provider: String,
    model: String,
    error: String,
}

impl fmt::Display for FailedAttempt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at {}: {}", self.model, self.provider, self.error)
    }
}

struct Turn<'a> {
    provider: &'a Provider<'a>,
    /// The position among the provider's keys.
    key: usize,
    due: Instant,
    retries: u32,
}

impl<'a> Chain<'a> {
    pub(crate) fn new(
        settings: &'a AskSettings,
        tier: Tier,
        verbose: bool,
        tell: fn(&str),
    ) -> Self {
        let links = settings.providers.iter().zip(1..).filter_map(|(provider, place)| {
            let own = match tier {
                Tier::Local => return None,
                Tier::Standard => &provider.standard,
                Tier::Complex => &provider.complex,
                Tier::Expert => &provider.expert,
            };
            Some((place, provider, own.as_deref().or(provider.model.as_deref())?))
        });
        // A build without the feature sends nothing, whatever the settings say.
        let links = if cfg!(feature = "ask") { links.collect() } else { Vec::new() };
        Self { settings, links, verbose, tell }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.links.is_empty()
    }

    /// The first answer that does not break off. Text goes to `screen` as it comes, and each
    /// failure to stderr and `failures`.
    pub(crate) fn ask(
        &self,
        prompt: &Prompt,
        screen: &mut dyn Write,
        failures: &mut Vec<FailedAttempt>,
    ) -> Option<Completion> {
        let providers = self.providers(failures);
        let start = Instant::now();
        let turns = |provider| first_turns(provider, start);
        let mut queue: Vec<_> = providers.iter().flat_map(turns).collect();
        while let Some(next) = (0..queue.len()).min_by_key(|&position| queue[position].due) {
            let turn = queue.remove(next);
            self.await_turn(&turn);
            leash::check();
            let failure = match turn.take(prompt, screen) {
                Ok(completion) => return Some(completion),
                Err(failure) => failure,
            };
            if failure.fault == Fault::Provider {
                queue.retain(|other| !std::ptr::eq(other.provider, turn.provider));
            }
            let mut error =
                clip(&Mask::new(turn.key()).finish(&failure.message), MAX_ERROR_CHARS).into_owned();
            if failure.may_be_too_long {
                error += &format!("; {}", prompt.if_too_long);
            }
            let pause = failure.retry_after.unwrap_or(FIRST_PAUSE * (1 << turn.retries));
            let may_retry = failure.is_passing && turn.retries < MAX_RETRIES;
            let can_wait = pause <= Duration::from_secs(self.settings.max_wait_seconds.into());
            if may_retry && !can_wait {
                error += &format!(
                    "; try again in {} s, which is over `ask.max_wait_seconds`",
                    pause.as_secs()
                );
            }
            failures.push(self.report(turn.name(), turn.provider.model, error));
            if may_retry && can_wait {
                queue.push(Turn { due: Instant::now() + pause, retries: turn.retries + 1, ..turn });
            }
        }
        None
    }

    /// Those that are set up well enough to be tried.
    fn providers(&self, failures: &mut Vec<FailedAttempt>) -> Vec<Provider<'a>> {
        let timeout = Duration::from_secs(self.settings.timeout_seconds.get().into());
        let usable = self.links.iter().filter_map(|&(place, settings, model)| {
            let fail =
                |error| failures.push(self.report(format!("provider {place}"), model, error));
            Provider::new(settings, model, timeout).map_err(fail).ok()
        });
        usable.collect()
    }

    fn report(&self, provider: String, model: &str, error: String) -> FailedAttempt {
        let attempt = FailedAttempt { provider, model: model.to_owned(), error };
        (self.tell)(&attempt.to_string());
        attempt
    }

    fn await_turn(&self, turn: &Turn) {
        let pause = turn.due.saturating_duration_since(Instant::now());
        if !pause.is_zero() {
            (self.tell)(&format!(
                "waiting {:.0} s to try {} again",
                pause.as_secs_f32().ceil(),
                turn.name()
            ));
            std::thread::sleep(pause);
        }
        if self.verbose {
            (self.tell)(&format!("asking {} at {}", turn.provider.model, turn.name()));
        }
    }
}

/// One for each key, or one without a key.
fn first_turns<'a>(provider: &'a Provider<'a>, due: Instant) -> impl Iterator<Item = Turn<'a>> {
    (0..provider.keys.len().max(1)).map(move |key| Turn { provider, key, due, retries: 0 })
}

impl Turn<'_> {
    fn key(&self) -> Option<&str> {
        self.provider.keys.get(self.key).map(String::as_str)
    }

    fn name(&self) -> String {
        let host = self.provider.host();
        if self.provider.keys.len() > 1 {
            format!("{host}, key {}", self.key + 1)
        } else {
            host.to_owned()
        }
    }

    fn take(&self, prompt: &Prompt, screen: &mut dyn Write) -> Result<Completion, Failure> {
        let mut mask = Mask::new(self.key());
        let mut text = String::new();
        // A screen that has closed fails the command when the rest of the reply is printed.
        let mut show =
            |piece: &str| _ = screen.write_all(piece.as_bytes()).and_then(|()| screen.flush());
        let mut add = |piece: String| {
            let piece = if text.is_empty() { piece.trim_start() } else { &piece };
            show(piece);
            text.push_str(piece);
        };
        let finish = self.provider.stream(self.key(), prompt, &mut |piece| add(mask.push(piece)));
        add(mask.finish(""));
        if !text.is_empty() {
            show(if text.ends_with('\n') { "\n" } else { "\n\n" });
        }
        let more_room = self.provider.more_room();
        match finish {
            Ok(Finish { ending: Ending::Cut, read_only: None }) if text.is_empty() => {
                Err(Failure::of_provider(format!(
                    "the model reached its limit of tokens before it began to answer; {more_room}"
                )))
            }
            // LM Studio answers so when the prompt is too long.
            Ok(_) if text.is_empty() => Err(Failure {
                may_be_too_long: true,
                ..Failure::of_provider("its answer was empty")
            }),
            Ok(finish) => {
                let provider = self.provider.host().to_owned();
                let model = self.provider.model.to_owned();
                Ok(Completion {
                    provider,
                    model,
                    text: text.trim_end().to_owned(),
                    finish,
                    more_room,
                })
            }
            Err(failure) if text.is_empty() => Err(failure),
            Err(failure) => {
                Err(Failure::of_provider(format!("its answer broke off: {}", failure.message)))
            }
        }
    }
}

impl Completion {
    /// Each reason why it may not be the whole answer to the whole pack.
    pub(crate) fn shortfalls(&self, prompt: &Prompt) -> Vec<String> {
        let of_pack = self.finish.read_only.map(|tokens| {
            format!(
                "The model saw only part of the pack: its server cut the prompt to {tokens} \
                 tokens (see OLLAMA_CONTEXT_LENGTH); {}.",
                prompt.if_too_long
            )
        });
        let of_answer = match self.finish.ending {
            Ending::Whole => None,
            Ending::Cut => Some(format!(
                "The answer is cut short: the model reached its limit of tokens; {}.",
                self.more_room
            )),
            Ending::Unstated => Some(
                "The answer may be cut short: the provider did not say that the model had \
                 finished."
                    .into(),
            ),
        };
        of_pack.into_iter().chain(of_answer).collect()
    }
}

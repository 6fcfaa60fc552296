//! The measurements as tables.

use almanac_engine::page::Page;
use almanac_engine::phrase::{clip, percent};
use almanac_tools::answer::Answer;

use super::Measured;
use super::latency::Latency;
use super::trial::{Method, Set};

const EXAMPLE_CHARS: usize = 90;
const NOTES: &str = "Grep prints the 20 lines of product code that best match the query, and three \
    ranges of 51 lines are read. Its failed tries are free. --json lists every query, and what \
    reading whole files would take.";

impl Answer for Measured {
    fn render(&self, page: &mut Page) {
        page.heading(format_args!(
            "{:<28}{:>7}{:>12}{:>10}",
            "Latency, in one process", "calls", "median ms", "p95 ms"
        ));
        for Latency { tool, calls, median_ms, p95_ms } in &self.latency {
            page.line(format_args!("{tool:<28}{calls:>7}{median_ms:>12.2}{p95_ms:>10.2}"));
        }
        self.sets.iter().for_each(|set| write_set(page, set, self.max_tokens));
        page.gap().dim(NOTES).end();
    }
}

fn write_set(page: &mut Page, set: &Set, max_tokens: usize) {
    let title = format!("Queries from {} ({})", set.source, set.queries.len());
    let Some(example) = set.queries.first() else {
        return page.gap().strong(title).line(": none could be derived.");
    };
    page.heading(format_args!("{title:<28}{:>7}{:>12}", "hits", "mean tokens"));
    for score in &set.methods {
        let method = match score.method {
            Method::Pack => format!("pack of {max_tokens} tokens"),
            Method::Ranges => "git grep -n, ranged reads".to_owned(),
            Method::TopFiles | Method::EveryMatch => continue,
        };
        page.line(format_args!(
            "{method:<28}{:>7}{:>12}",
            percent(score.hit_rate),
            score.mean_tokens
        ));
    }
    page.dim(set.description).end();
    page.dim(format_args!("For example: \"{}\"", clip(&example.query, EXAMPLE_CHARS))).end();
}

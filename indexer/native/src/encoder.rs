//! Runs a BERT-style ONNX model on single words.

use std::path::Path;

use almanac_format::words::CONTINUATION;
use anyhow::{Context, Result, anyhow, ensure};
use ort::environment::Environment;
use ort::session::Session;
use ort::value::Tensor;
use tokenizers::Tokenizer;

pub struct Encoder {
    session: Session,
    tokenizer: Tokenizer,
    /// The ids of `[CLS]` and `[SEP]`.
    frame: [u32; 2],
}

impl Encoder {
    pub fn load(environment: &Environment, tokenizer: &Path, weights: &Path) -> Result<Self> {
        let mut tokenizer = Tokenizer::from_file(tokenizer)
            .map_err(|error| anyhow!("cannot read tokenizer.json: {error}"))?;
        tokenizer.with_padding(None);
        let id = |token| {
            tokenizer
                .token_to_id(token)
                .with_context(|| format!("not a BERT-style model: it has no {token}"))
        };
        let frame = [id("[CLS]")?, id("[SEP]")?];
        let session = Session::builder(environment)?
            .commit_from_file(weights)
            .context("cannot read the model")?;
        Ok(Self { session, tokenizer, frame })
    }

    /// The vocabulary's pieces that a lower-case word can hold, with their ids.
    pub fn pieces(&self) -> Vec<(String, u32)> {
        let is_usable = |piece: &str| {
            let letters = piece.strip_prefix(CONTINUATION).unwrap_or(piece);
            !letters.is_empty()
                && letters.chars().all(|letter| letter.is_alphabetic() && !letter.is_uppercase())
        };
        self.tokenizer.get_vocab(false).into_iter().filter(|(piece, _)| is_usable(piece)).collect()
    }

    pub fn ids(&self, word: &str) -> Result<Vec<u32>> {
        Ok(self
            .tokenizer
            .encode(word, false)
            .map_err(|error| anyhow!("cannot split {word:?}: {error}"))?
            .get_ids()
            .to_vec())
    }

    /// The mean of the last hidden states for each input. The inputs are equally long, so none
    /// needs padding.
    pub fn encode(&mut self, inputs: &[&[u32]]) -> Result<Vec<Vec<f32>>> {
        let [first, last] = self.frame;
        let framed = inputs
            .iter()
            .flat_map(|ids| [first].into_iter().chain(ids.iter().copied()).chain([last]));
        let ids: Vec<i64> = framed.map(i64::from).collect();
        let length = ids.len() / inputs.len();

        let mut tensors = Vec::new();
        for input in self.session.inputs() {
            let values = match input.name() {
                "input_ids" => ids.clone(),
                "attention_mask" => vec![1; ids.len()],
                _ => vec![0; ids.len()],
            };
            tensors.push((
                input.name().to_owned(),
                Tensor::from_array(([inputs.len(), length], values))?,
            ));
        }
        let outputs = self.session.run(tensors)?;
        let (shape, states) = outputs[0].try_extract_tensor::<f32>()?;
        ensure!(
            shape.len() == 3 && shape[1] == length as i64 && shape[2] > 0,
            "the model's first output is not its hidden states"
        );
        let width = shape[2] as usize;
        let mean = |states: &[f32]| {
            (0..width)
                .map(|at| states[at..].iter().step_by(width).sum::<f32>() / length as f32)
                .collect()
        };
        Ok(states.chunks_exact(length * width).map(mean).collect())
    }
}

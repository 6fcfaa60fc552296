//! Divides a rectangle in proportion to weights, into pieces that are as nearly square as a greedy
//! choice gets them.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Rectangle {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl Rectangle {
    pub(super) fn area(self) -> f64 {
        self.width * self.height
    }

    /// What is left within margins.
    pub(super) fn inset(self, top: f64, others: f64) -> Self {
        let width = (self.width - 2.0 * others).max(0.0);
        let height = (self.height - top - others).max(0.0);
        Self { x: self.x + others, y: self.y + top, width, height }
    }

    fn transposed(self) -> Self {
        Self { x: self.y, y: self.x, width: self.height, height: self.width }
    }
}

/// A piece for each weight, in their order. The weights are positive, and the largest comes first.
pub(super) fn squarify(weights: &[f64], mut free: Rectangle) -> Vec<Rectangle> {
    let scale = free.area() / weights.iter().sum::<f64>();
    let areas: Vec<_> = weights.iter().map(|weight| weight * scale).collect();
    let mut pieces = Vec::new();
    let mut rest = &areas[..];
    while !rest.is_empty() {
        // A strip goes along the shorter side. Transposing makes that the left one.
        let is_tall = free.height > free.width;
        let upright =
            |rectangle: Rectangle| if is_tall { rectangle.transposed() } else { rectangle };
        let space = upright(free);
        let worst = |count: usize| worst_ratio(&rest[..count], space.height);
        let count =
            (1..rest.len()).find(|&count| worst(count + 1) > worst(count)).unwrap_or(rest.len());
        let width = rest[..count].iter().sum::<f64>() / space.height;
        let mut y = space.y;
        for area in &rest[..count] {
            pieces.push(upright(Rectangle { x: space.x, y, width, height: area / width }));
            y += area / width;
        }
        (free, rest) = (
            upright(Rectangle { x: space.x + width, width: space.width - width, ..space }),
            &rest[count..],
        );
    }
    pieces
}

/// The most lopsided aspect ratio in a strip of these sorted areas.
fn worst_ratio(areas: &[f64], length: f64) -> f64 {
    let square = (areas.iter().sum::<f64>() / length).powi(2);
    (areas[0] / square).max(square / areas[areas.len() - 1])
}

#[test]
fn pieces_have_their_share_and_do_not_overlap() {
    let weights = [6.0, 6.0, 4.0, 3.0, 2.0, 2.0, 1.0];
    let pieces = squarify(&weights, Rectangle { x: 0.0, y: 0.0, width: 60.0, height: 40.0 });
    let apart = |one: &Rectangle, other: &Rectangle| {
        one.x + one.width <= other.x + 1e-9 || one.y + one.height <= other.y + 1e-9
    };
    assert_eq!(pieces.len(), weights.len());
    for (position, piece) in pieces.iter().enumerate() {
        assert!((piece.area() - 100.0 * weights[position]).abs() < 1e-9, "{piece:?}");
        assert!(piece.x + piece.width < 60.001 && piece.y + piece.height < 40.001, "{piece:?}");
        assert!(piece.width < 3.0 * piece.height && piece.height < 3.0 * piece.width, "{piece:?}");
        assert!(pieces[..position].iter().all(|earlier| apart(earlier, piece)), "{piece:?}");
    }
}

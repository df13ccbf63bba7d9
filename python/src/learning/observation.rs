//! What an agent senses, as a row of numbers of a fixed length.

use simcore::{AgentView, Context, Vec3, math};

use super::external::External;
use crate::context::Numeric;
use crate::vector::rotated;

/// Which parts a row has.
pub struct Layout {
    pub dimensions: usize,
    /// Whether vectors are turned so that +x is the agent's heading.
    is_egocentric: bool,
    has_heading: bool,
    has_battery: bool,
    rays: usize,
    neighbours: usize,
    items: usize,
    attributes: Vec<Numeric>,
    pub names: Vec<String>,
}

/// How many of the nearest are in a row, and which attributes.
pub struct Wanted {
    pub neighbours: usize,
    pub items: usize,
    pub attributes: Vec<String>,
    pub is_egocentric: bool,
}

/// Room for sorting what one agent senses.
#[derive(Default)]
pub struct Nearest {
    /// Each one's mark, offset and velocity.
    seen: Vec<(f64, [Vec3; 2])>,
    /// The square of its distance in the high half, and its place in `seen` in the low one.
    order: Vec<u64>,
}

impl Nearest {
    fn sort(&mut self, seen: impl Iterator<Item = (f64, [Vec3; 2])>) {
        self.seen.clear();
        seen.for_each(|one| self.seen.push(one));
        // Floats from 0 up sort as their bits do.
        let key = |(nth, (_, [offset, _])): (u64, &(f64, [Vec3; 2]))| {
            u64::from((offset.length_squared() as f32).to_bits()) << 32 | nth
        };
        self.order.clear();
        self.order.extend((0..).zip(&self.seen).map(key));
        self.order.sort_unstable();
    }
}

impl Layout {
    pub fn new(example: AgentView, dimensions: usize, wanted: Wanted) -> Self {
        let mut layout = Self {
            dimensions,
            is_egocentric: wanted.is_egocentric,
            has_heading: example.heading().is_some(),
            has_battery: example.charge().is_some(),
            rays: example.rays().len(),
            neighbours: wanted.neighbours,
            items: wanted.items,
            attributes: wanted.attributes.iter().map(|name| Numeric::named(name)).collect(),
            names: Vec::new(),
        };
        layout.names = layout.sensor_names().into_iter().chain(wanted.attributes).collect();
        layout
    }

    fn sensor_names(&self) -> Vec<String> {
        let axes =
            |prefix: &str| ["x", "y", "z"].map(|axis| format!("{prefix}{axis}"))[..self.dimensions].to_vec();
        let mut names = [axes(""), axes("v")].concat();
        if self.has_heading {
            names.extend(["heading_cos", "heading_sin"].map(String::from));
        }
        names.extend(self.has_battery.then(|| "charge".into()));
        names.extend((0..self.rays).map(|ray| format!("ray_{ray}")));
        for name in (0..self.neighbours).map(|nth| format!("neighbour_{nth}")) {
            names
                .extend([vec![name.clone()], axes(&format!("{name}_")), axes(&format!("{name}_v"))].concat());
        }
        names.extend((self.items > 0).then(|| "carried".into()));
        for name in (0..self.items).map(|nth| format!("item_{nth}")) {
            names.extend([vec![name.clone()], axes(&format!("{name}_"))].concat());
        }
        names
    }

    /// `row` is all zeros at first, which stand for what is not there.
    pub fn fill(&self, ctx: &Context<External>, row: &mut [f32], nearest: &mut Nearest) {
        let heading = self.has_heading.then(|| math::sincos(ctx.heading()));
        let turn = heading.filter(|_| self.is_egocentric).map(|(sin, cos)| (-sin, cos));
        let mut writer = Writer { row, written: 0, dimensions: self.dimensions, turn: None };
        writer.vector(ctx.position());
        writer.turn = turn;
        writer.vector(ctx.velocity());
        if let Some((sin, cos)) = heading {
            writer.number(cos);
            writer.number(sin);
        }
        if self.has_battery {
            writer.number(ctx.charge());
        }
        if self.rays > 0 {
            ctx.rays().into_iter().for_each(|distance| writer.number(distance));
        }
        if self.neighbours > 0 {
            let kinship = |group| if group == ctx.group() { 1.0 } else { -1.0 };
            nearest
                .sort(ctx.neighbours().map(|other| (kinship(other.group), [other.offset, other.velocity])));
            writer.nearest(nearest, self.neighbours, 2);
        }
        if self.items > 0 {
            writer.number(ctx.carried().len() as f64);
            nearest.sort(
                ctx.items().iter().map(|item| ((item.kind.number() + 1).into(), [item.offset, Vec3::ZERO])),
            );
            writer.nearest(nearest, self.items, 1);
        }
        for attribute in &self.attributes {
            let value = attribute.of_own(ctx);
            writer.number(if value.is_nan() { 0.0 } else { value });
        }
    }
}

struct Writer<'r> {
    row: &'r mut [f32],
    written: usize,
    dimensions: usize,
    turn: Option<(f64, f64)>,
}

impl Writer<'_> {
    fn number(&mut self, number: f64) {
        self.row[self.written] = number as f32;
        self.written += 1;
    }

    #[inline]
    fn vector(&mut self, vector: Vec3) {
        let vector = self.turn.map_or(vector, |turn| rotated(vector, turn));
        self.number(vector.x);
        self.number(vector.y);
        if self.dimensions == 3 {
            self.number(vector.z);
        }
    }

    /// Writes the mark and the first `vectors` of each of the `count` nearest.
    #[inline]
    fn nearest(&mut self, nearest: &Nearest, count: usize, vectors: usize) {
        let end = self.written + count * (1 + vectors * self.dimensions);
        for &key in nearest.order.iter().take(count) {
            let (mark, seen) = &nearest.seen[key as u32 as usize];
            self.number(*mark);
            seen[..vectors].iter().for_each(|&vector| self.vector(vector));
        }
        self.written = end;
    }
}

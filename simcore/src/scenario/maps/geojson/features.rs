//! The features of a GeoJSON file.
//!
//! The `geojson` crate refuses the empty points that Shapely writes, and edges without coordinates, which Nav2 allows.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use crate::scenario::document::FileError;
use crate::scenario::maps::Source;
use crate::values::{Bounds, xy};

pub(super) type Position = [f64; 2];
/// An outline, and then its holes. No ring repeats its first corner.
pub(super) type Polygon = Vec<Vec<Position>>;
pub(super) type Properties = Map<String, Value>;

pub(super) struct Collection<'s> {
    pub features: Vec<Feature<'s>>,
    pub crs: Value,
}

/// Empty geometries are left out.
#[derive(Default)]
pub(super) struct Feature<'s> {
    /// Where a mistake in it is shown.
    pub offset: usize,
    properties: Option<&'s RawValue>,
    pub points: Vec<Position>,
    pub lines: Vec<Vec<Position>>,
    pub polygons: Vec<Polygon>,
}

/// Any GeoJSON object. Its `type` says which of the members it has.
#[derive(Deserialize)]
#[serde(expecting = "an object with a `type`")]
struct Object<'s> {
    r#type: Type,
    #[serde(default)]
    crs: Value,
    features: Option<Vec<Object<'s>>>,
    geometry: Option<Box<Object<'s>>>,
    geometries: Option<Vec<Object<'s>>>,
    #[serde(borrow)]
    properties: Option<&'s RawValue>,
    coordinates: Option<&'s RawValue>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
enum Type {
    FeatureCollection,
    Feature,
    GeometryCollection,
    Point,
    MultiPoint,
    LineString,
    MultiLineString,
    Polygon,
    MultiPolygon,
}

impl<'s> Collection<'s> {
    pub fn parse(source: &'s Source) -> Result<Self, FileError> {
        let mut top: Object = serde_json::from_str(&source.text).map_err(|error| {
            let above: usize =
                source.text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
            let problem = format!("this is no GeoJSON: {}", without_position(&error));
            source.mistake_at(above + error.column().saturating_sub(1), problem)
        })?;
        let crs = top.crs.take();
        let objects = match top.r#type {
            Type::FeatureCollection => top.features.ok_or_else(|| source.mistake("it has no `features`"))?,
            _ => vec![top],
        };
        let features = objects.into_iter().map(|object| Feature::read(object, source));
        Ok(Self { features: features.collect::<Result<_, _>>()?, crs })
    }

    pub fn positions(&mut self) -> impl Iterator<Item = &mut Position> {
        self.features.iter_mut().flat_map(|Feature { points, lines, polygons, .. }| {
            polygons.iter_mut().flatten().chain(lines).flatten().chain(points)
        })
    }

    pub fn bounds(&mut self) -> Bounds {
        Bounds::around(self.positions().map(|&mut [x, y]| xy(x, y)))
    }
}

impl<'s> Feature<'s> {
    fn read(object: Object<'s>, source: &Source) -> Result<Self, FileError> {
        let mut feature = Self { properties: object.properties, ..Self::default() };
        if let Some(properties) = object.properties {
            feature.offset = source.offset_of(properties.get());
        }
        let geometry = match object.r#type {
            Type::Feature => object.geometry.map(|geometry| *geometry),
            _ => Some(object),
        };
        let added = geometry.map_or(Ok(()), |geometry| feature.add(geometry, source));
        added.map_err(|problem| source.mistake_at(feature.offset, problem))?;
        Ok(feature)
    }

    /// They are parsed anew on each call, since most maps need none.
    pub fn properties(&self) -> Properties {
        self.properties.and_then(|text| serde_json::from_str(text.get()).ok()).unwrap_or_default()
    }

    fn add(&mut self, geometry: Object, source: &Source) -> Result<(), String> {
        let kind = geometry.r#type;
        let text = match (kind, geometry.coordinates, geometry.geometries) {
            (Type::GeometryCollection, _, Some(members)) => {
                return members.into_iter().try_for_each(|member| self.add(member, source));
            }
            (Type::GeometryCollection, ..) => return Err("a GeometryCollection has no `geometries`".into()),
            (Type::Feature | Type::FeatureCollection, ..) => {
                return Err(format!("expected a geometry, found a {kind:?}"));
            }
            (Type::LineString | Type::MultiLineString, None, _) => return Ok(()),
            (_, None, _) => return Err(format!("a {kind:?} has no `coordinates`")),
            (_, Some(coordinates), _) => coordinates.get(),
        };
        self.offset = source.offset_of(text);
        match kind {
            Type::Point => self.add_points(vec![parse_coordinates(text, kind)?]),
            Type::MultiPoint => self.add_points(parse_coordinates(text, kind)?),
            Type::LineString => self.add_lines(vec![parse_coordinates(text, kind)?]),
            Type::MultiLineString => self.add_lines(parse_coordinates(text, kind)?),
            Type::Polygon => self.add_polygons(vec![parse_coordinates(text, kind)?]),
            _ => self.add_polygons(parse_coordinates(text, kind)?),
        }
    }

    fn add_points(&mut self, mut points: Vec<Vec<f64>>) -> Result<(), String> {
        points.retain(|point| !point.is_empty());
        self.points.extend(positions(&points)?);
        Ok(())
    }

    fn add_lines(&mut self, lines: Vec<Vec<Vec<f64>>>) -> Result<(), String> {
        for line in lines.iter().filter(|line| !line.is_empty()) {
            self.lines.push(positions(line)?);
        }
        Ok(())
    }

    fn add_polygons(&mut self, polygons: Vec<Vec<Vec<Vec<f64>>>>) -> Result<(), String> {
        for rings in polygons.iter().filter(|rings| rings.iter().any(|ring| !ring.is_empty())) {
            let holes = rings[1..].iter().filter(|hole| !hole.is_empty());
            self.polygons
                .push(rings[..1].iter().chain(holes).map(|own| ring(own)).collect::<Result<_, _>>()?);
        }
        Ok(())
    }
}

fn parse_coordinates<Lists: DeserializeOwned>(text: &str, kind: Type) -> Result<Lists, String> {
    serde_json::from_str(text)
        .map_err(|error| format!("these are not the coordinates of a {kind:?}: {}", without_position(&error)))
}

/// Heights are left out.
fn positions(numbers: &[Vec<f64>]) -> Result<Vec<Position>, &'static str> {
    numbers
        .iter()
        .map(|own| own.first_chunk().copied().ok_or("a position has fewer than two numbers"))
        .collect()
}

fn ring(numbers: &[Vec<f64>]) -> Result<Vec<Position>, &'static str> {
    let mut corners = positions(numbers)?;
    if corners.first() == corners.last() {
        corners.pop();
    }
    if corners.len() < 3 { Err("a polygon's ring has fewer than three corners") } else { Ok(corners) }
}

fn without_position(error: &serde_json::Error) -> String {
    error.to_string().split(" at line ").next().unwrap_or_default().into()
}

/// A name with dots may also lead into nested properties, as `tags.building` does. Null counts as no value.
pub(super) fn property<'p>(properties: &'p Properties, name: &str) -> Option<&'p Value> {
    let nested = || {
        let (outer, inner) = name.split_once('.')?;
        property(properties.get(outer)?.as_object()?, inner)
    };
    properties.get(name).or_else(nested).filter(|value| !value.is_null())
}

/// A value as text. A whole number reads the same with or without the `.0` that pandas may give it.
pub(super) fn text_of(value: &Value) -> String {
    match (value, value.as_f64()) {
        (Value::String(text), _) => text.clone(),
        (_, Some(number)) if value.is_f64() => number.to_string(),
        _ => value.to_string(),
    }
}

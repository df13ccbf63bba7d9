//! ROS occupancy maps, read as the map server of Nav2 1.4 (Kilted) reads them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use image::{DynamicImage, GenericImageView, ImageDecoder, ImageReader, Pixel, Rgba};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::Findings;
use crate::diagnostics::InputError;
use crate::files::SetMember;
use crate::scenario::document::{Document, FileError, beside, print};
use crate::space::OccupancyMap;
use crate::values::xy;

/// The shade in which ROS tools save ground that was never seen.
const UNKNOWN_GREY: u8 = 205;

#[derive(Deserialize, JsonSchema)]
struct Header {
    image: String,
    #[schemars(extend("exclusiveMinimum" = 0))]
    resolution: f64,
    origin: [f64; 3],
    #[schemars(range(min = 0, max = 1))]
    occupied_thresh: f64,
    #[schemars(range(min = 0, max = 1))]
    free_thresh: f64,
    negate: Negate,
    #[serde(default)]
    mode: Mode,
    /// Other tools add keys of their own, which Nav2 ignores.
    #[serde(flatten)]
    _others: BTreeMap<String, Value>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
enum Negate {
    Flag(bool),
    Number(#[schemars(range(max = 1))] u8),
}

#[derive(Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Mode {
    #[default]
    Trinary,
    Scale,
    Raw,
}

#[derive(Clone, Copy, PartialEq)]
enum Cell {
    Free,
    Wall,
    Unknown,
}

impl Header {
    /// What an opaque pixel of this shade means. Ground is either free or not here, so what lies
    /// between the thresholds counts as unknown in every mode.
    fn cell(&self, shade: u8) -> Cell {
        // Nav2 compares in single precision, which decides a shade that lies on a threshold.
        let occupancy = match (&self.mode, &self.negate) {
            (Mode::Raw, _) if shade > 100 => return Cell::Unknown,
            (Mode::Raw, _) => f32::from(shade) / 100.0,
            (_, Negate::Flag(true) | Negate::Number(1)) => f32::from(shade) / 255.0,
            _ => 1.0 - f32::from(shade) / 255.0,
        };
        if occupancy <= self.free_thresh as f32 {
            Cell::Free
        } else if occupancy >= self.occupied_thresh as f32 {
            Cell::Wall
        } else {
            Cell::Unknown
        }
    }
}

fn read_header(document: &Document) -> Result<Header, FileError> {
    crate::schema::read(&mut document.tree.clone()).map_err(|error| document.explain(error))
}

/// The image that the map at `path` names, and what is doubtful about that.
fn find_image(path: &Path, written: &str) -> (PathBuf, Option<String>) {
    let real_map = path.canonicalize().unwrap_or_else(|_| path.into());
    // Nav2 looks only beside a link, but a user may have linked the map without its image.
    let candidates = |name: &str| [beside(path, name), beside(&real_map, name)];
    let [named, beside_target] = candidates(written);
    if named.exists() {
        let is_ambiguous = beside_target != named && beside_target.exists();
        let doubt = || format!("the image beside this link is used, and not {}", beside_target.display());
        return (named, is_ambiguous.then(doubt));
    }
    if beside_target.exists() {
        return (beside_target, None);
    }
    let is_absolute = written.starts_with(['/', '\\', '~']) || written.get(1..2) == Some(":");
    let name = written.rsplit(['/', '\\']).next().unwrap_or_default();
    match candidates(name).into_iter().find(|image| is_absolute && image.is_file()) {
        Some(image) => {
            let doubt = format!("there is no such file here, so {} is used in its place", image.display());
            (image, Some(doubt))
        }
        None => (named, None),
    }
}

/// A map's own file and its image, side by side.
pub(super) fn file_set(path: &Path) -> Result<Vec<SetMember>, FileError> {
    let mut document = Document::open(path)?;
    let written = read_header(&document)?.image;
    let image = SetMember::plain(&find_image(path, &written).0);
    let mut header = SetMember::plain(path);
    if Path::new(written.trim_start_matches("./")) != image.name {
        document.tree["image"] = image.name.to_string_lossy().into();
        header.rewritten = Some(print(&document.tree));
    }
    Ok(vec![header, image])
}

pub(crate) fn read_ros_map(
    path: &Path,
    unknown_is_free: bool,
    findings: &mut Findings,
) -> Result<OccupancyMap, FileError> {
    let document = Document::open(path)?;
    let header = read_header(&document)?;
    if header.free_thresh > header.occupied_thresh {
        return Err(document.explain(InputError::at("free_thresh", "it must not be above `occupied_thresh`")));
    }
    let (image_path, doubt) = find_image(path, &header.image);
    findings.warnings.extend(doubt.map(|doubt| document.explain(InputError::at("image", doubt)).to_string()));
    findings.files.extend([path.into(), image_path.clone()]);
    let unreadable =
        |why| InputError::at("image", format!("cannot use the image {}: {why}", image_path.display()));
    let image = read_image(&image_path).map_err(|why| document.explain(unreadable(why.to_string())))?;

    let mut settings = document.tree.clone();
    // The image counts by its width and pixels, and not by its path.
    settings["image"] = image.width().into();
    findings.add_contents(settings.to_string().as_bytes());
    findings.add_contents(image.as_bytes());
    let cells: [Cell; 256] = std::array::from_fn(|shade| header.cell(shade as u8));
    let mut grey_cells = 0_u64;
    let height = image.height();
    let map = OccupancyMap::new(image.width() as usize, height as usize, |column, row| {
        let Rgba([red, green, blue, alpha]) = pixel(&image, column as u32, height - 1 - row as u32);
        // The luma of Rec. 601.
        let shade =
            ((299 * u32::from(red) + 587 * u32::from(green) + 114 * u32::from(blue) + 500) / 1000) as u8;
        let cell =
            if alpha < 255 && header.mode != Mode::Raw { Cell::Unknown } else { cells[usize::from(shade)] };
        grey_cells += u64::from(shade == UNKNOWN_GREY && cell == Cell::Free);
        cell == Cell::Wall || (cell == Cell::Unknown && !unknown_is_free)
    });
    if grey_cells > 0 && !unknown_is_free {
        findings.warnings.push(format!(
            "{}: {grey_cells} cells have the grey ({UNKNOWN_GREY}) that usually means unknown, but `free_thresh: {}` \
             makes them free ground; 0.196 would keep them unknown",
            path.display(),
            header.free_thresh
        ));
    }
    let [x, y, yaw] = header.origin;
    Ok(map.placed(header.resolution, xy(x, y), yaw))
}

/// The usual layouts are read here, since the `image` crate's own code is not optimised.
fn pixel(image: &DynamicImage, x: u32, y: u32) -> Rgba<u8> {
    match image {
        DynamicImage::ImageLuma8(pixels) => pixels[(x, y)].to_rgba(),
        DynamicImage::ImageLumaA8(pixels) => pixels[(x, y)].to_rgba(),
        DynamicImage::ImageRgb8(pixels) => pixels[(x, y)].to_rgba(),
        DynamicImage::ImageRgba8(pixels) => pixels[(x, y)],
        _ => image.get_pixel(x, y),
    }
}

fn read_image(path: &Path) -> Result<DynamicImage, Box<dyn std::error::Error>> {
    let mut reader = ImageReader::open(path)?.with_guessed_format()?;
    reader.no_limits();
    let decoder = reader.into_decoder()?;
    let (columns, rows) = decoder.dimensions();
    super::check_cell_count(columns.into(), rows.into())?;
    // Deflate packs at most 1,032 bytes into one, and a byte holds at most eight pixels.
    if u64::from(columns) * u64::from(rows) > 8 * 1032 * path.metadata()?.len() {
        return Err(format!("the file is too short for its {columns} x {rows} pixels").into());
    }
    Ok(DynamicImage::from_decoder(decoder)?)
}

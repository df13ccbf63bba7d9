//! `type: graph`.

use std::path::Path;

use serde_json::Value;

use super::refuse_misplaced;
use crate::diagnostics::InputError;
use crate::scenario::error::Mistake;
use crate::scenario::maps::{
    Columns, EdgeListSettings, Filter, Findings, Network, Separator, is_geojson, read_edge_list, read_network,
};
use crate::scenario::places::Units;
use crate::space::Graph;

crate::params! {
    /// Nodes joined by edges. Distances are hops, and paths go by the edges' lengths if they have any.
    pub(crate) struct GraphSection {
        /// Pairs of node labels.
        edges: Option<Vec<[String; 2]>> = None,
        /// A file with one edge on each line, or a `.geojson` with a route graph or roads.
        file: Option<String> = None,
        /// Whether an edge leads only from its first node to its second. By default only a route graph's does.
        directed: Option<bool> = None,
        /// An edge list's columns, by heading or number, or the properties of a GeoJSON file's lines.
        columns: Option<Columns> = None,
        /// How many lines lie above an edge list's first edge, but for comments and blank ones. The default is a guess.
        skip: Option<usize> = None,
        /// What separates an edge list's columns. The default is a guess.
        separator: Option<Separator> = None,
        /// What a GeoJSON file's coordinates count. By default its `crs` says, or else they are degrees, or for a route graph metres.
        units: Option<Units> = None,
        /// Which of a GeoJSON file's lines count, by a property or its values. The default is all.
        r#where: Option<Filter> = None,
    }
}

impl GraphSection {
    /// It fills what the file has settled into `resolved`.
    pub fn into_space(self, findings: &mut Findings, resolved: &mut Value) -> Result<Graph, Mistake> {
        self.check_keys()?;
        let columns = &self.columns.unwrap_or_default();
        let directed = self.directed.unwrap_or(false);
        resolved["directed"] = directed.into();
        let in_file = |error| Mistake::in_file("file", error);
        match (self.edges, self.file.as_deref().map(Path::new)) {
            (Some(edges), None) => {
                Ok(Graph::new(edges, directed).map_err(|error| InputError::at("edges", error))?)
            }
            (None, Some(path)) if is_geojson(path) => {
                let Network { graph, units, directed } =
                    read_network(path, columns, self.units, self.directed, self.r#where.as_ref(), findings)
                        .map_err(in_file)?;
                resolved["units"] = units.name().into();
                resolved["directed"] = directed.into();
                Ok(graph)
            }
            (None, Some(path)) => {
                let settings =
                    EdgeListSettings { columns, skip: self.skip, separator: self.separator, directed };
                read_edge_list(path, &settings, findings).map_err(in_file)
            }
            _ => Err(InputError::new("expected either `edges` or a `file`").into()),
        }
    }

    fn check_keys(&self) -> Result<(), InputError> {
        let has_geojson = self.file.as_ref().is_some_and(|path| is_geojson(path.as_ref()));
        let has_edge_list = self.file.is_some() && !has_geojson;
        refuse_misplaced(&[
            ("columns", "a `file`", self.columns.is_some() && self.file.is_none()),
            ("skip", "an edge list", self.skip.is_some() && !has_edge_list),
            ("separator", "an edge list", self.separator.is_some() && !has_edge_list),
            ("units", "a GeoJSON file", self.units.is_some() && !has_geojson),
            ("where", "a GeoJSON file", self.r#where.is_some() && !has_geojson),
        ])?;
        match &self.columns {
            Some(Columns { from, to, .. }) if from.is_some() != to.is_some() => {
                Err(InputError::at("columns", "expected both `from` and `to`, or neither"))
            }
            Some(Columns { from, to, .. }) if from.is_some() && from == to => {
                Err(InputError::at("columns.to", "it is the same column as `from`"))
            }
            _ => Ok(()),
        }
    }
}

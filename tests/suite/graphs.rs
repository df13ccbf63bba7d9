//! Graphs, and the files that list their edges.

use crate::harness::{Folder, Script, assert_says, finish, refusal, value};
use simcore::space::Graph;
use simcore::{World, xy};

const FROM_FILE: &str = "stop: { ticks: 1 }\nspace: { type: graph, file: g.txt }\nagents: { a: { algorithm: static, start: { nodes: all } } }";

#[test]
fn news_takes_one_delay_for_each_hop_and_follows_the_arrows() {
    let path = |directed: bool| {
        finish(&format!(
            "clock: {{ tick: none }}\nspace: {{ type: graph, edges: [[a, b], [b, 3], [b, a], [d, 3]], directed: {directed} }}\n\
             communication: {{ delay: 1s }}\nagents: {{ n: {{ start: {{ nodes: all }}, algorithm: {{ type: gossip, source: n-0 }} }} }}"
        ))
    };
    let times =
        |directed| ["n-1", "n-2", "n-3"].map(|agent| value(path(directed).world(), agent, "informed_at_s"));
    assert_eq!(times(false), [Some(1.0), Some(2.0), Some(3.0)]);
    assert_eq!(times(true), [Some(1.0), Some(2.0), None]);
}

#[test]
fn an_edge_list_reads_the_same_however_it_is_saved() {
    let forms = [
        "1 2\n2 3\n3 1\n3 4\n",
        "\u{feff}# a comment\r\n% another\r\n\r\n 1  2 0.5\r\n2\t3\r\n3 1 # again\r\n3 4\r\n2 1",
        "Friends, 2026\n\nid;Target;SOURCE\n9;2;1\n9;3;2\n;;\n9;1;3\n9;4;3\n",
        "1,2,\"a, b\"\r2,3\r\"3\",\"1\"\r3,4\r",
        "1 2 {'w': 1, 'c': 2}\n2 3 {'w': 1, 'c': 2}\n3 1 {}\n3 4 {'w': 1, 'c': 2}\n",
        "giver\ttaker\n1\t2\n2\t3\n3\t1\n3\t4\n",
        "%%MatrixMarket matrix coordinate pattern\n4 4 4\n1 2\n2 3\n3 1\n3 4\n",
    ];
    for form in forms {
        let folder = Folder::with(FROM_FILE);
        folder.write("g.txt", form);
        assert_eq!(folder.json(&["validate", "s.yaml"])["space"]["edges"], 4, "{form}");
        assert_eq!(folder.json(&["run", "s.yaml", "--out", "out"])["metrics"]["mean_neighbours"], 2.0);
        assert!(
            folder.table("out/agents.csv").iter().map(|row| &row["node"]).take(4).eq(["1", "2", "3", "4"])
        );
    }
}

#[test]
fn labels_may_hold_spaces_and_stay_text_in_the_table() {
    let folder = Folder::with(FROM_FILE);
    folder.write("g.txt", "New York,=Zürich\nNew York,007\n");
    folder.json(&["run", "s.yaml", "--out", "out"]);
    assert!(folder.table("out/agents.csv").iter().map(|row| &row["node"]).take(3).eq([
        "New York",
        "'=Zürich",
        "007"
    ]));
}

#[test]
fn labels_that_look_alike_stay_apart_with_a_warning() {
    for twin in ["zoé", "Zoe\u{301}", "Zoé."] {
        let folder = Folder::with(FROM_FILE);
        folder.write("g.txt", format!("Zoé Al\n{twin} Al\n"));
        let validated = folder.dunlin(&["validate", "s.yaml"]);
        assert_says(&(validated.stdout + &validated.stderr), &["3 nodes", "are two nodes"]);
    }
}

#[test]
fn a_malformed_edge_list_names_its_line() {
    for (text, complaint) in [
        ("a b\nb c\nd\n", "g.txt:3"),
        ("a,b\nb c\nc,d", "with `,` between"),
        ("a b \"x\nb c\n", "never closed"),
        ("# none\n", "at least one edge"),
    ] {
        let folder = Folder::with(FROM_FILE);
        folder.write("g.txt", text);
        folder.dunlin(&["validate", "s.yaml"]).assert_fails(2, &["g.txt", complaint]);
    }
}

#[test]
fn starts_and_moves_keep_to_the_nodes() {
    let with = |group: &str| {
        refusal(&format!(
            "stop: {{ ticks: 1 }}\nspace: {{ type: graph, edges: [[home, work]] }}\nagents: {{ a: {{ {group} }} }}"
        ))
    };
    assert_says(
        &with("algorithm: static, start: { nodes: [home, wrok] }"),
        &["start.nodes.1", "did you mean `work`"],
    );
    assert_says(&with("count: 1, algorithm: static, start: { at: [0, 0] }"), &["on a graph"]);
    assert_says(&with("count: 1, algorithm: ant_colony"), &["this one is a graph"]);
    let drift = Script::default().on_step(|ctx, _| ctx.set_velocity(xy(1.0, 0.0)));
    let mut world =
        World::builder(Graph::undirected([["a", "b"]]).unwrap()).group(drift.group("a", 1)).build().unwrap();
    assert_says(&world.step().unwrap_err().to_string(), &["a-0", "adjacent node"]);
}

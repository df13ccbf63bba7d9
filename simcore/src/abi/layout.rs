//! Has a C compiler confirm that `dunlin.h` lays each struct out as Rust does.

use std::io::Write;
use std::mem::offset_of;
use std::process::{Command, Stdio};

use super::*;
use crate::values::{Bounds, Clock, Random, Station, Vec3};

const HEADER: &str = include_str!("../../include/dunlin.h");

/// Each struct's name in C, with what must hold of it there. One whose fields are listed must have no others.
macro_rules! layouts {
    ($($name:ident = $rust:ty $({ $($field:ident)* })?;)*) => {
        [$({
            let name = concat!("Dunlin", stringify!($name));
            #[allow(unused_mut, reason = "some have no fields that are listed")]
            let mut claims = vec![
                format!("sizeof({name}) == {}", size_of::<$rust>()),
                format!("_Alignof({name}) == {}", align_of::<$rust>()),
            ];
            $(
                type Listed<'a> = $rust;
                let _ = |Listed { $($field: _),* }: Listed| ();
                $(claims.push(format!("offsetof({name}, {}) == {}", stringify!($field), offset_of!($rust, $field)));)*
            )?
            (name, claims)
        }),*]
    };
}

/// The compiler's complaints, if any of the claims fails.
fn complaints_about(claims: &[String]) -> Option<String> {
    let assertions: String =
        claims.iter().map(|claim| format!("_Static_assert({claim}, \"{claim}\");\n")).collect();
    let mut command = Command::new("cc");
    command.args(["-std=c11", "-fsyntax-only", "-xc", "-"]).stdin(Stdio::piped()).stderr(Stdio::piped());
    let mut compiler = command.spawn().unwrap();
    compiler.stdin.take().unwrap().write_all(format!("{HEADER}{assertions}").as_bytes()).unwrap();
    let output = compiler.wait_with_output().unwrap();
    (!output.status.success()).then(|| String::from_utf8_lossy(&output.stderr).into_owned())
}

#[test]
fn every_struct_has_the_same_size_and_offsets_in_c() {
    let layouts = layouts! {
        Address = Address<'static> { id name };
        Birth = Birth<'static> { group is_placed place velocity gifts bytes };
        Body = Body { position velocity seat member attributes group flags };
        Bounds = Bounds;
        Call = Call<'static> {
            size hook role cursor scene host session has_failed drafts moves attributes keys own_keys
            states randoms cues copy prepared
        };
        Clock = Clock { now tick tick_length start };
        Commons = Commons<'static> { keys values field_keys tiling cells };
        ComponentTable = ComponentTable { size kind name doc describe create destroy run state message release migrate };
        Cues = Cues<'static> { timers mail proximity news reach traffic prepared cell_side medium next_wake };
        DealtU32 = Dealt<'static, u32> { spans items };
        DueTimer = DueTimer { timer role };
        Envelope = Envelope { sender sent };
        Found = Found<'static> { first starts rows offsets };
        FrameFacts = FrameFacts<'static> { message kind airtime heard_by };
        Gift = Gift { key number bytes is_state };
        GroupFacts = GroupFacts { sensing max_speed keys };
        Host = Host {
            size fail neighbours nearby is_free is_clear walls_between random_free offset distance population
            find name number text set_text send may_be_heard set_timer cancel_timer tell reason survey
            is_vacant random_vacant adjacent random_adjacent spawn kill write_cell draw robot rays find_zone is_in_zone
            item_kind count_items items handle_item item_outcome add_item path_length path navigate goal precomputed own_group
            count_neighbours
        };
        ItemFacts = ItemFacts { id position offset kind state is_in_reach };
        ItemKindFacts = ItemKindFacts<'static> { name deliver_to reach work };
        Judgement = Judgement { position by met selective };
        Mail = Mail<'static> { inboxes envelopes contents powers hops };
        MediumAccess = MediumAccess<'static> { host session };
        MediumHost = MediumHost { size hold station in_reach fault_between send_frame deliver lose release give_up };
        MessageKey = MessageKey { sender number };
        Notice = Notice { other offset row };
        PluginTable = PluginTable { size revision components };
        Random = Random;
        Reach = Reach { distance overhears judges_arrivals fixed };
        Recipient = Recipient { id power_dbm };
        RobotFacts = RobotFacts { velocity heading radius charge ray_range first_ray ray_spacing };
        Scene = Scene<'static> {
            clock bounds wraps is_euclidean kind capacity partitions copies commons bodies rows ids id_offset
            attributes keys groups group_names group_name_spans active_seats first_unlisted_seat
        };
        Share = Share { remainder divisor };
        Signal = Signal { sent number sender to bytes links };
        Sink = Sink<'static>;
        SliceU8 = Slice<'static, u8>;
        Span = Span { start end };
        Station = Station { id position distance key seat is_running is_cut_off };
        Stroke = Stroke<'static> { kind label from to value };
        Tiling = Tiling { origin side counts };
        Traffic = Traffic<'static> { signals receivers fates keys powers };
        ValueTable = ValueTable { stride align drop save load };
        Vec3 = Vec3 { x y z };
        WritableF64 = FieldCells<'static>;
    };
    // One instance stands for each generic struct.
    let is_generic = |name: &str| ["Slice", "Writable", "Dealt"].iter().any(|stem| name.contains(stem));
    let declarations =
        HEADER.lines().filter(|line| line.starts_with("typedef struct") && line.ends_with('{'));
    for name in declarations.filter_map(|line| line.split(' ').nth_back(1)).filter(|name| !is_generic(name)) {
        assert!(layouts.iter().any(|(listed, _)| *listed == name), "{name} is not checked");
    }
    let claims: Vec<String> = layouts.into_iter().flat_map(|(_, claims)| claims).collect();
    assert_eq!(complaints_about(&claims), None);
}

#[test]
fn a_wrong_offset_is_noticed() {
    let claim = "offsetof(DunlinBody, velocity) == 16";
    assert!(complaints_about(&[claim.into()]).unwrap().contains(claim));
}

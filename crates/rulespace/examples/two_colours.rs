//! Labels every two-colour rule, then follows one world by hand.
//!
//! `cargo run --release --example two_colours`

use std::sync::atomic::AtomicBool;

use rulespace::{Content, Options, Query, Rules, Sweep, World};

fn main() -> rulespace::Result<()> {
    let space = Query::colours(2);
    println!("{} classes", space.count()?.classes);

    // The directory is named after the job, so a second run finds it finished.
    let plan = Sweep { seeds: 4, ..Sweep::new(Rules::Space(space)) }.plan()?;
    let results = plan.run(&plan.default_folder(), &AtomicBool::new(false), |_| ())?;
    for row in results.rules()? {
        let row = row?;
        println!("{:6} {}", row.text("rule")?, row.text("outcome")?);
    }

    let options = Options::default().with("particles", "100")?;
    let mut world = World::new(&"n2r5".parse()?, &options, 0)?;
    for _ in 0..5 {
        world.advance(200)?;
        if let Content::Discs { discs, .. } = world.scene().content {
            let speeds = discs.iter().map(|disc| disc.velocity[0].hypot(disc.velocity[1]));
            let mean = speeds.sum::<f32>() / discs.len() as f32;
            println!("step {:4}: mean speed {mean:.3}", world.steps());
        }
    }
    Ok(())
}

//! Trajectories as GSD, the binary format of HOOMD-blue: file layer 2.0, schema `hoomd` 1.4.

use std::io::{Read, Seek, SeekFrom, Write};

use strum::VariantNames;

use crate::{Content, Error, Scene};

const MAGIC: u64 = 0x65DF_65DF_65DF_65DF;
const HEADER_SIZE: usize = 256;
/// The size of the header's text fields, and the unit in which the name list is allocated.
const NAME_SIZE: usize = 64;
const APPLICATION_OFFSET: usize = 48;
const APPLICATION_PREFIX: &str = "rulespace run-";
const INDEX_ENTRY_SIZE: usize = 32;

/// A chunk's id is its index here. Within a frame, chunks must be written in this order.
#[derive(Clone, Copy, VariantNames)]
enum Chunk {
    #[strum(to_string = "configuration/step")]
    Step,
    #[strum(to_string = "configuration/dimensions")]
    Dimensions,
    #[strum(to_string = "configuration/box")]
    Box,
    #[strum(to_string = "particles/N")]
    ParticleCount,
    #[strum(to_string = "particles/types")]
    Types,
    #[strum(to_string = "particles/typeid")]
    TypeIds,
    #[strum(to_string = "particles/diameter")]
    Diameters,
    #[strum(to_string = "bonds/types")]
    BondTypes,
    #[strum(to_string = "particles/position")]
    Positions,
    #[strum(to_string = "particles/velocity")]
    Velocities,
    #[strum(to_string = "bonds/N")]
    BondCount,
    #[strum(to_string = "bonds/typeid")]
    BondTypeIds,
    #[strum(to_string = "bonds/group")]
    BondGroups,
}

/// A number type of the format.
trait Element: Copy {
    const TYPE_CODE: u8;
    fn to_bytes(self) -> impl AsRef<[u8]>;
}

macro_rules! impl_element {
    ($($type:ty = $code:literal),*) => {$(
        impl Element for $type {
            const TYPE_CODE: u8 = $code;
            fn to_bytes(self) -> impl AsRef<[u8]> {
                self.to_le_bytes()
            }
        }
    )*};
}
impl_element!(u8 = 1, u32 = 3, u64 = 4, f32 = 9);

/// Writes the scenes of one run. The file is valid only after [`Self::finish`].
pub struct GsdWriter<W> {
    out: W,
    run_id: String,
    size: u64,
    frame_count: u64,
    index: Vec<u8>,
}

impl<W: Write + Seek> GsdWriter<W> {
    /// Starts a file in `out`, which should be buffered. `run_id` identifies the run, in hex digits.
    pub fn new(mut out: W, run_id: &str) -> Result<Self, Error> {
        out.rewind()?;
        out.write_all(&[0; HEADER_SIZE])?;
        let size = HEADER_SIZE as u64;
        Ok(Self { out, run_id: run_id.into(), size, frame_count: 0, index: Vec::new() })
    }

    /// Appends a frame. Readers take what never changes from the first.
    pub fn add_frame(&mut self, scene: &Scene) -> Result<(), Error> {
        scene.validate()?;
        let Content::Discs { discs, radius, links } = &scene.content else {
            return Err(Error::Invalid(
                "trajectory: expected particles, got a grid of cells".into(),
            ));
        };
        let ([width, height], depth) = (scene.size, scene.depth.as_ref().map(|it| it.size));
        self.write_chunk(Chunk::Step, [[scene.step]])?;
        if self.frame_count == 0 {
            let diameter = 2.0 * scene.get_display_radius(*radius) as f32;
            let to_name = |colour: u8| match colour {
                0..10 => [b'0' + colour, 0, 0],
                _ => [b'0' + colour / 10, b'0' + colour % 10, 0],
            };
            self.write_chunk(Chunk::Dimensions, [[2 + u8::from(depth.is_some())]])?;
            self.write_chunk(
                Chunk::Box,
                [width, height, depth.unwrap_or(0.0), 0.0, 0.0, 0.0].map(|x| [x as f32]),
            )?;
            self.write_chunk(Chunk::ParticleCount, [[discs.len() as u32]])?;
            self.write_chunk(Chunk::Types, (0..scene.count_colours() as u8).map(to_name))?;
            self.write_chunk(Chunk::TypeIds, discs.iter().map(|disc| [u32::from(disc.colour)]))?;
            self.write_chunk(Chunk::Diameters, discs.iter().map(|_| [diameter]))?;
            self.write_chunk(Chunk::BondTypes, [*b"bond\0"])?;
        }
        // The box is centred on the origin, and excludes its upper faces.
        let centre =
            |x: f64, side: f64| ((x - side / 2.0) as f32).min((side as f32 / 2.0).next_down());
        let to_position = |([x, y, z], _): ([f64; 3], _)| {
            [centre(x, width), centre(y, height), depth.map_or(0.0, |depth| centre(z, depth))]
        };
        self.write_chunk(Chunk::Positions, scene.iter_states().map(to_position))?;
        self.write_chunk(Chunk::Velocities, scene.iter_states().map(|(_, velocity)| velocity))?;
        self.write_chunk(Chunk::BondCount, [[links.len() as u32]])?;
        if !links.is_empty() {
            self.write_chunk(Chunk::BondTypeIds, links.iter().map(|_| [0_u32]))?;
            self.write_chunk(Chunk::BondGroups, links.iter().copied())?;
        }
        self.frame_count += 1;
        Ok(())
    }

    /// Writes the index, the name list and the header, and returns the output at its end.
    pub fn finish(mut self) -> Result<W, Error> {
        let mut names = Chunk::VARIANTS.join("\0").into_bytes();
        names.resize((names.len() + 2).next_multiple_of(NAME_SIZE), 0);
        self.out.write_all(&self.index)?;
        self.out.write_all(&names)?;

        let names_location = self.size + self.index.len() as u64;
        let [entry_count, name_count] =
            [self.index.len() / INDEX_ENTRY_SIZE, names.len() / NAME_SIZE].map(|n| n as u64);
        let fields = [MAGIC, self.size, entry_count, names_location, name_count];
        let mut header = fields.map(u64::to_le_bytes).concat();
        header.extend([1 << 16 | 4, 2 << 16].map(u32::to_le_bytes).concat());
        header.extend(format!("{APPLICATION_PREFIX}{}", self.run_id).bytes().take(NAME_SIZE - 1));
        header.resize(APPLICATION_OFFSET + NAME_SIZE, 0);
        header.extend(b"hoomd");
        self.out.rewind()?;
        self.out.write_all(&header)?;
        self.out.seek(SeekFrom::End(0))?;
        Ok(self.out)
    }

    fn write_chunk<T: Element, const COLUMNS: usize>(
        &mut self,
        chunk: Chunk,
        rows: impl IntoIterator<Item = [T; COLUMNS]>,
    ) -> Result<(), Error> {
        let mut row_count = 0;
        for row in rows {
            row.into_iter().try_for_each(|it| self.out.write_all(it.to_bytes().as_ref()))?;
            row_count += 1;
        }
        self.index.extend([self.frame_count, row_count, self.size].map(u64::to_le_bytes).concat());
        self.index.extend((COLUMNS as u32).to_le_bytes());
        self.index.extend([chunk as u8, 0, T::TYPE_CODE, 0]);
        self.size += row_count * size_of::<[T; COLUMNS]>() as u64;
        Ok(())
    }
}

/// Reads the `run_id` given to [`GsdWriter::new`].
pub fn read_gsd_run_id(mut reader: impl Read) -> Option<String> {
    let mut header = [0; HEADER_SIZE];
    reader.read_exact(&mut header).ok()?;
    let application = std::ffi::CStr::from_bytes_until_nul(&header[APPLICATION_OFFSET..]).ok()?;
    Some(application.to_str().ok()?.strip_prefix(APPLICATION_PREFIX)?.to_owned())
}

/**
 * The grammar of the toy corpus. `<symbol>` stands for one of that symbol's phrases, all equally
 * likely, so a repeated phrase is a commoner one. `<gene>`, `<line>` and `<drug>` are invented
 * names. A symbol named after an entity type marks an entity. The sentences state no real findings.
 */
const phrases = (...lines: string[]) => lines.flatMap((line) => line.split(" | "));

export const TOY_GRAMMAR: Readonly<Record<string, readonly string[]>> = {
  sentence: phrases(
    "<claim> . | <claim> . | <claim> <setting> . | <claim> <setting> . | <opening> <claim> .",
    "<opening> <claim> . | <setting> , <claim> . | <claim> , <link> <claim> . | <aside> .",
  ),
  claim: phrases(
    "<protein> <binds> the <DNA> | <protein> <binds> the <DNA> | <protein> <affects> <protein>",
    "<protein> <affects> <protein> in <cells> | <protein> and <protein> form a stable dimer",
    "<cell_type> secrete <protein> | <drug> blocks the phosphorylation of <protein>",
    "antibodies against <protein> stained the <cells> | <protein> moves into the nucleus",
    "<protein> <affects> the <process> of <cell_type> | <cell_type> lacking <protein> <fare>",
    "the <DNA> is <state> in <cells> | deletion of <locus> <alters> the response to <drug>",
    "<locus> maps to chromosome <digit> | a mutation in <locus> <alters> binding of <protein>",
    "<cell_line> were transfected with the <DNA> | <cell_line> were cultured with <drug>",
    "<drug> <alters> the <process> of <cells> | <cell_type> were isolated from <donors>",
    "<RNA> accumulates in <cells> | <protein> shortens the half-life of <RNA>",
    "<message> is spliced <manner> | expression of <product> <changes>",
    "loss of <product> <alters> the <process> of <cell_type> | <drug> lowers the level of <product>",
  ),
  // No entities, though some words look like them.
  aside: phrases(
    "the <gene> trial enrolled <number> <donors> | <donors> in the <gene> cohort received <drug>",
    "samples were read on a <line> analyser <time> | total protein was measured <time>",
    "<drug> causes DNA damage <time> | the cells were washed and counted <time>",
    "<drug> was well tolerated by <number> <donors> | no gene or promoter has yet been implicated",
  ),

  protein: phrases(
    "<gene> | <gene> | <gene> | <gene> | <gene> | <gene> <proteinHead> | <gene> <proteinHead>",
    "<gene> <greek> | <gene> <greek> <proteinHead> | <factorKind> factor <digit>",
  ),
  DNA: phrases(
    "<gene> <dnaHead> | <gene> <dnaHead> | <gene> <dnaHead> | <gene> <greek> <dnaHead>",
    "<position> <gene> <dnaHead> | <position> <dnaHead>",
  ),
  RNA: phrases("<gene> mRNA | <gene> mRNA | <gene> transcript | <gene> <greek> mRNA"),
  cell_type: phrases("<cell> | <cell> | <cellKind> <cell> | <cellKind> <cell> | <gene> + <cell>"),
  cell_line: phrases(
    "<line> cells | <line> cells | <line> clones | <line> <cell> | immortalised <cell>",
  ),

  // `<type:symbol>` marks a bare name, whose type only the context tells.
  locus: phrases("<DNA:gene> | <DNA:gene> | the <DNA>"),
  message: phrases("<RNA:gene> | <RNA>"),
  // Here not even the context tells, so no tagger can be perfect.
  product: phrases("<protein:gene> | <protein:gene> | <DNA:gene> | <RNA:gene>"),
  cells: phrases("<cell_type> | <cell_type> | <cell_line>"),

  proteinHead: phrases("receptor | kinase | protein | complex | ligand | receptor complex"),
  dnaHead: phrases("promoter | promoter | gene | gene | enhancer | locus | response element"),
  factorKind: phrases("nuclear | growth | splicing | elongation"),
  greek: phrases("alpha | beta | gamma | delta"),
  position: phrases("proximal | distal | upstream | minimal"),
  cell: phrases(
    "T cells | B cells | monocytes | macrophages | neutrophils | fibroblasts | dendritic cells",
    "thymocytes | natural killer cells | eosinophils | keratinocytes | mast cells",
  ),
  cellKind: phrases("resting | activated | primary | immature | human | peripheral blood"),
  binds: phrases("binds | binds to | occupies | is recruited to | represses | activates"),
  affects: phrases("activates | inhibits | stabilises | regulates | antagonises | induces"),
  alters: phrases("weakens | enhances | abolishes | delays | restores"),
  changes: phrases("rises | falls | peaks early | stays constant | varies widely"),
  fare: phrases("die early | divide slowly | fail to mature | migrate normally"),
  state: phrases("methylated | silent | accessible | amplified | rearranged"),
  manner: phrases("in two ways | before export | inefficiently"),
  process: phrases("growth | survival | differentiation | migration | adhesion"),
  donors: phrases("patients | healthy donors | volunteers | children"),
  opening: phrases(
    "we found that | these results suggest that | our data show that | as expected ,",
    "by contrast , | surprisingly , | it is unclear whether | the <gene> study reported that",
  ),
  link: phrases("and | but | whereas | although"),
  setting: phrases(
    "<time> | <time> | in vitro | under low oxygen | after treatment with <drug>",
    "in the presence of <protein> | during infection | in most experiments",
  ),
  time: phrases("after <number> hours | within <number> minutes | on day <digit>"),
  number: phrases("12 | 18 | 24 | 30 | 48 | 72 | 90"),
  digit: phrases("1 | 2 | 3 | 4 | 5 | 6 | 7 | 8 | 9"),
};

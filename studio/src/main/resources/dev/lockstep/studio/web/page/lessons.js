// A first lesson for each machine. A page may set the step, the tab and the cell that are shown.

export const LESSONS = [
  {
    machine: "MN-Core 2",
    about: "4,096 PEs, four cycles a line, and forwarding",
    path: "examples/mncore2/saxpy/solution.vsm",
    pages: [
      {
        text: "All 4,096 PEs run every line, and a line takes four cycles. This program works out z = 2.5 x + y. The testcase gives x and y, and the judge accepts z, shown on the right.",
        step: 4,
        tab: "arrays",
      },
      {
        text: "The first line has run. Its constant is on its way to the T register, but the next line can already take it from $aluf, the ALU's last result. Press Step, and $mauf gets the first sums.",
        step: 1,
        tab: "state",
        cell: { space: "FORWARD", address: 16 },
      },
      {
        text: "In $lm0v, l means a long word of two floats, m the memory LM0, and v that each cycle takes the next one. Point at any word of the program for its meaning.",
        step: 2,
        tab: "state",
        cell: { space: "LM0", address: 0 },
      },
      {
        text: "Each PE has its own memory. This map shows one address in all 4,096: a row for each L1B, a column for each of its 64 PEs. This testcase gives every MAB, a group of four PEs, the same data.",
        step: 4,
        tab: "heat",
        cell: { space: "LM1", address: 0 },
      },
      {
        text: "Now break it: change 2.5 to 2. Click a wrong element, then the input a, and go on until you reach the line that you changed.",
        step: 4,
        tab: "arrays",
      },
      {
        text: "The score is the number of lines. Units work side by side within a line, joined by semicolons, so the chart shows what is left to use. Swap the last two lines to see a hazard.",
        tab: "schedule",
      },
    ],
  },
  {
    machine: "VideoCore IV",
    about: "16 lanes, two units a word, and the way to memory",
    path: "examples/vc4/squares.qasm",
    pages: [
      {
        text: "A QPU does everything in 16 lanes at once. The first line has put each lane's own number in the accumulator r0. Press Step to give r1 the number 16.",
        step: 1,
        tab: "state",
        cell: { space: "R", address: 0 },
        format: "int32",
      },
      {
        text: "A word holds an operation for the ADD unit and one for the MUL unit. Here one advances r0 while the other squares it into a row of the VPM, a small memory that all QPUs share. Step on, and back.",
        step: 4,
        tab: "state",
        cell: { space: "VPM", address: 0 },
        format: "int32",
      },
      {
        text: "Only DMA writes to main memory. Two setup words describe the block, and the address, which the host gave as a uniform, starts the copy. Click a square, and follow it back to elem_num.",
        step: 10,
        tab: "arrays",
      },
      {
        text: "The chart shows where the timing model loses cycles, and why the nops must stay. Click a line's number in the editor for a breakpoint, and run to it in either direction.",
        tab: "schedule",
      },
    ],
  },
  {
    machine: "Imagine",
    about: "Eight clusters, buses, and a software pipeline",
    path: "examples/imagine/scale.uc",
    pages: [
      {
        text: "Eight clusters run each instruction on eight words of a stream. This listing multiplies the stream x by a factor; its result y is on the right.",
        step: 7,
        tab: "arrays",
      },
      {
        text: "There is no central register file: each input of each unit has its own, and the listing spells out every move over a bus. The first cycle has put a word of x in a file of the multiplier.",
        step: 1,
        tab: "state",
        cell: { space: "MULRF_0_0", address: 0 },
      },
      {
        text: "A product takes several cycles, so the loop is a software pipeline: its one instruction works on six iterations at once, each in another STAGE. The first row of y has just appeared: step on for the second.",
        step: 6,
        tab: "arrays",
      },
      {
        text: "Click an element of y, and follow it back through the register files and the multiplier to the stream x. The schedule shows how busy each unit is.",
        step: 7,
        tab: "arrays",
      },
    ],
  },
];

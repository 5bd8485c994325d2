// lockstep run scale.uc --arg x=1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16 --arg factor=2.5 --save y=-
// y = factor * x, with one word a cluster a cycle. The loop is one instruction with six stages: a word
// is read in stage 0, its product starts in 1 and arrives in 4, and it is written in 5.
LOCKSTEP: VERSION:1,
STREAM: PORT:0 NAME:x,
STREAM: PORT:1 NAME:y,
LOOP: STREAM:0 STAGES:6,
instr: 0
U3: OP: FMUL STAGE:1,
B:22 = IN:0 STAGE:0 VAR: x DATATYPE: FLOAT,
RF:10:IN:0:REG:0 = B:22 STAGE:0 VAR: x DATATYPE: FLOAT,
B:12 = RF:10:OUT:0:REG:0 VAR: x DATATYPE: FLOAT,
U3:IN:0 = B:12 VAR: x DATATYPE: FLOAT,
B:13 = RF:11:OUT:0:REG:0 VAR: factor DATATYPE: FLOAT,
U3:IN:1 = B:13 VAR: factor DATATYPE: FLOAT,
B:38 = U3:OUT:0 VAR: y DATATYPE: FLOAT,
RF:22:IN:0:REG:0 = B:38 STAGE:4 VAR: y DATATYPE: FLOAT,
B:28 = RF:22:OUT:0:REG:0 VAR: y DATATYPE: FLOAT,
OUT:1 = B:28 STAGE:5 VAR: y DATATYPE: FLOAT,
DEAD_REGS: { };
END_LOOP:,

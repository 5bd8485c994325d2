// Written by dev.lockstep.measure.fit.Coefficients: change Fit.java.

// 2^x = 1 + x P(x)
float __exp2_fit(float x) { // On [-0.5000, 0.5000], to 2^-28.3.
  return mad(mad(mad(mad(mad(0x1.416bf4p-13f,
      x, 0x1.5f082ep-10f),
      x, 0x1.3b2dep-7f),
      x, 0x1.c6af7cp-5f),
      x, 0x1.ebfbdcp-3f),
      x, 0x1.62e43p-1f);
}
double __exp2_fit(double x) { // On [-0.5000, 0.5000], to 2^-57.8.
  return mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(0x1.e81101d77faa2p-32,
      x, 0x1.e611a11242fbp-28),
      x, 0x1.b5260c152f47fp-24),
      x, 0x1.62bfcdddd6b81p-20),
      x, 0x1.ffcbfbf9995ffp-17),
      x, 0x1.4309130c0169bp-13),
      x, 0x1.5d87fe78b389bp-10),
      x, 0x1.3b2ab6fba11f4p-7),
      x, 0x1.c6b08d704a0d5p-5),
      x, 0x1.ebfbdff82c59cp-3),
      x, 0x1.62e42fefa39efp-1);
}

// e^x = 1 + x + x^2 P(x)
float __exp_fit(float x) { // On [-0.3467, 0.3467], to 2^-28.3.
  return mad(mad(mad(mad(0x1.6a5046p-10f,
      x, 0x1.12399p-7f),
      x, 0x1.5558aep-5f),
      x, 0x1.555492p-3f),
      x, 0x1.fffffcp-2f);
}
double __exp_fit(double x) { // On [-0.3467, 0.3467], to 2^-57.9.
  return mad(mad(mad(mad(mad(mad(mad(mad(mad(0x1.ad9b609155f46p-26,
      x, 0x1.28ad7337033aap-22),
      x, 0x1.71df0f9861457p-19),
      x, 0x1.a01999fa9e43p-16),
      x, 0x1.a01a0136b7141p-13),
      x, 0x1.6c16c1843e2b1p-10),
      x, 0x1.1111111124b46p-7),
      x, 0x1.5555555550791p-5),
      x, 0x1.555555555550bp-3),
      x, 0x1.000000000000ap-1);
}

// 10^x = 1 + 2.25 x + x P(x)
float __exp10_fit(float x) { // On [-0.1506, 0.1506], to 2^-28.9.
  return mad(mad(mad(mad(mad(0x1.a697e6p-3f,
      x, 0x1.15834p-1f),
      x, 0x1.2bd9c2p0f),
      x, 0x1.046f6ap1f),
      x, 0x1.53524ap1f),
      x, 0x1.aec716p-5f);
}
double __exp10_fit(double x) { // On [-0.1506, 0.1506], to 2^-62.1.
  return mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(0x1.7c52d4437a35ap-15,
      x, 0x1.fc3a1723dda75p-13),
      x, 0x1.2eaa4c067c8ccp-10),
      x, 0x1.489769c46ba8fp-8),
      x, 0x1.4116ae33660a3p-6),
      x, 0x1.16e4dfd8b04b8p-4),
      x, 0x1.a7ed708550bffp-3),
      x, 0x1.1429ffd1cff97p-1),
      x, 0x1.2bd7609fd9692p0),
      x, 0x1.0470591de2cb3p1),
      x, 0x1.53524c73cea69p1),
      x, 0x1.aec6eed55456p-5);
}

// e^x - 1 = x + x^2 / 2 + x^3 P(x)
float __expm1_fit(float x) { // On [-0.3467, 0.3467], to 2^-31.1.
  return mad(mad(mad(mad(0x1.a24316p-13f,
      x, 0x1.6d3c92p-10f),
      x, 0x1.111004p-7f),
      x, 0x1.5554f6p-5f),
      x, 0x1.555556p-3f);
}
double __expm1_fit(double x) { // On [-0.3467, 0.3467], to 2^-61.7.
  return mad(mad(mad(mad(mad(mad(mad(mad(mad(0x1.1f6c4a5177a79p-29,
      x, 0x1.af600c33830e1p-26),
      x, 0x1.27e4de0cb809ep-22),
      x, 0x1.71ddf7a47028bp-19),
      x, 0x1.a01a01a653d1cp-16),
      x, 0x1.a01a01b023acap-13),
      x, 0x1.6c16c16c1629p-10),
      x, 0x1.111111110f625p-7),
      x, 0x1.5555555555556p-5),
      x, 0x1.5555555555559p-3);
}

// sinh x = x + x^3 P(x^2)
float __sinh_fit(float x) { // On [0.0000, 0.1202], to 2^-34.3.
  return mad(mad(0x1.a2e328p-13f,
      x, 0x1.110fbep-7f),
      x, 0x1.555556p-3f);
}
double __sinh_fit(double x) { // On [0.0000, 0.1202], to 2^-61.7.
  return mad(mad(mad(mad(0x1.af5ffb26d29f4p-26,
      x, 0x1.71ddf7acb6fc8p-19),
      x, 0x1.a01a01b0211ep-13),
      x, 0x1.111111110f629p-7),
      x, 0x1.5555555555559p-3);
}

// cosh x = 1 + x^2 P(x^2)
float __cosh_fit(float x) { // On [0.0000, 0.1202], to 2^-33.2.
  return mad(mad(0x1.6d4f1p-10f,
      x, 0x1.5554e6p-5f),
      x, 0x1.0p-1f);
}
double __cosh_fit(double x) { // On [0.0000, 0.1202], to 2^-70.0.
  return mad(mad(mad(mad(mad(0x1.1f8bef4016941p-29,
      x, 0x1.27e4cc08faf5fp-22),
      x, 0x1.a01a01ad8107ap-16),
      x, 0x1.6c16c16c14ffap-10),
      x, 0x1.5555555555558p-5),
      x, 0x1.0p-1);
}

// log((2 + x) / (2 - x)) = x + x^3 / 12 + x^5 P(x^2)
float __log_fit(float x) { // On [0.0000, 0.1178], to 2^-36.8.
  return mad(mad(0x1.dfa264p-12f,
      x, 0x1.24527cp-9f),
      x, 0x1.999ap-7f);
}
double __log_fit(double x) { // On [0.0000, 0.1178], to 2^-66.3.
  return mad(mad(mad(mad(mad(mad(0x1.0e44f14b4f49ap-20,
      x, 0x1.0f7fac1a3f99ep-18),
      x, 0x1.3b1eeea3a16f7p-16),
      x, 0x1.745ce9d527828p-14),
      x, 0x1.c71c722d8f686p-12),
      x, 0x1.2492492457b89p-9),
      x, 0x1.9999999999b31p-7);
}

// sin x = x + x^3 P(x^2)
float __sin_fit(float x) { // On [0.0000, 0.6273], to 2^-32.5.
  return mad(mad(mad(0x1.7bffb2p-19f,
      x, -0x1.a059p-13f),
      x, 0x1.111174p-7f),
      x, -0x1.555556p-3f);
}
double __sin_fit(double x) { // On [0.0000, 0.6273], to 2^-63.2.
  return mad(mad(mad(mad(mad(mad(-0x1.a0581f0f66aep-41,
      x, 0x1.610a4c853a563p-33),
      x, -0x1.ae642cf2694fbp-26),
      x, 0x1.71de3a33f0a49p-19),
      x, -0x1.a01a019ffe6a6p-13),
      x, 0x1.1111111111069p-7),
      x, -0x1.5555555555555p-3);
}

// cos x = 1 - x^2 / 2 + x^4 P(x^2)
float __cos_fit(float x) { // On [0.0000, 0.6273], to 2^-33.1.
  return mad(mad(0x1.99e0ecp-16f,
      x, -0x1.6c0c1ap-10f),
      x, 0x1.55554ap-5f);
}
double __cos_fit(double x) { // On [0.0000, 0.6273], to 2^-64.0.
  return mad(mad(mad(mad(mad(-0x1.8fa0562926a84p-37,
      x, 0x1.1ee9d1b81f576p-29),
      x, -0x1.27e4f7e5c14a1p-22),
      x, 0x1.a01a019c8383fp-16),
      x, -0x1.6c16c16c14fd5p-10),
      x, 0x1.555555555554bp-5);
}

// asin x = x + x^3 P(x^2)
float __asin_fit(float x) { // On [0.0000, 0.2500], to 2^-31.7.
  return mad(mad(mad(mad(mad(0x1.349f96p-5f,
      x, 0x1.d586fep-7f),
      x, 0x1.04cd2ep-5f),
      x, 0x1.6ca7dap-5f),
      x, 0x1.3338aap-4f),
      x, 0x1.55554cp-3f);
}
double __asin_fit(double x) { // On [0.0000, 0.2500], to 2^-59.8.
  return mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(0x1.0bd1027bfeabep-5,
      x, -0x1.59ba72a2b9db8p-6),
      x, 0x1.64d9070a9f398p-6),
      x, 0x1.e1dcd0c157109p-9),
      x, 0x1.6182866207f86p-7),
      x, 0x1.7578f14f0bd53p-7),
      x, 0x1.ca211b472e63ep-7),
      x, 0x1.1c49df990198dp-6),
      x, 0x1.6e8bdfd1e6f33p-6),
      x, 0x1.f1c71a8c424c1p-6),
      x, 0x1.6db6db7229faep-5),
      x, 0x1.333333332df2ap-4),
      x, 0x1.5555555555578p-3);
}

// atan x = x + x^3 P(x^2)
float __atan_fit(float x) { // On [0.0000, 0.2500], to 2^-31.8.
  return mad(mad(mad(mad(mad(0x1.400ae8p-5f,
      x, -0x1.481f9cp-4f),
      x, 0x1.c076e2p-4f),
      x, -0x1.24506ap-3f),
      x, 0x1.999746p-3f),
      x, -0x1.555552p-2f);
}
double __atan_fit(double x) { // On [0.0000, 0.2500], to 2^-61.9.
  return mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(-0x1.12aaaccb7114cp-7,
      x, 0x1.84006743f50b6p-6),
      x, -0x1.303bf45e1fa9cp-5),
      x, 0x1.7808ad84b158fp-5),
      x, -0x1.ac75f5f1b20d7p-5),
      x, 0x1.e1836a2d21772p-5),
      x, -0x1.110c79dba4f07p-4),
      x, 0x1.3b1361638e56cp-4),
      x, -0x1.745d1398af2e4p-4),
      x, 0x1.c71c71ab3cd0ap-4),
      x, -0x1.2492492454106p-3),
      x, 0x1.99999999990e9p-3),
      x, -0x1.5555555555552p-2);
}

// cbrt(1 + x) = P(x)
float __cbrt_fit(float x) { // On [-0.2930, 0.4150], to 2^-16.7.
  return mad(mad(mad(mad(-0x1.30d1a4p-5f,
      x, 0x1.0cf3bep-4f),
      x, -0x1.c925bap-4f),
      x, 0x1.5538bap-2f),
      x, 0x1.000056p0f);
}
double __cbrt_fit(double x) { // On [-0.2930, 0.4150], to 2^-33.5.
  return mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(-0x1.226f48aca7569p-7,
      x, 0x1.014f4aca06257p-6),
      x, -0x1.139cd671fbc42p-6),
      x, 0x1.34f2f3b42dd5fp-6),
      x, -0x1.7f1712c96d8b3p-6),
      x, 0x1.ee7e7406d4aa6p-6),
      x, -0x1.51254e59ba0aep-5),
      x, 0x1.f9adcd594a48dp-5),
      x, -0x1.c71c66fa14304p-4),
      x, 0x1.5555555423361p-2),
      x, 0x1.ffffffff4e4a2p-1);
}

// erf x = x + x P(x^2)
float __erf_fit(float x) { // On [0.0000, 1.0000], to 2^-29.5.
  return mad(mad(mad(mad(mad(mad(0x1.4c3426p-14f,
      x, -0x1.a50b06p-11f),
      x, 0x1.542e1p-8f),
      x, -0x1.b7fe9p-6f),
      x, 0x1.ce2d5p-4f),
      x, -0x1.81274p-2f),
      x, 0x1.06eba8p-3f);
}
double __erf_fit(double x) { // On [0.0000, 1.0000], to 2^-56.0.
  return mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(0x1.6839b3a18321bp-33,
      x, -0x1.e49abee18e0e1p-30),
      x, 0x1.18153ae75b6cp-26),
      x, -0x1.6471af4fcb77bp-23),
      x, 0x1.ba82221c3058dp-20),
      x, -0x1.f4dec3771af99p-17),
      x, 0x1.f9a3cf8d3028cp-14),
      x, -0x1.c02db9e18fd77p-11),
      x, 0x1.565bcd2fa8e14p-8),
      x, -0x1.b82ce31366508p-6),
      x, 0x1.ce2f21a045b8ep-4),
      x, -0x1.812746b037a27p-2),
      x, 0x1.06eba8214db69p-3);
}

// erf(1 + x) = 1 - 2^P(x) / 8
float __erf_far_fit(float x) { // On [0.0000, 3.0000], to 2^-29.5.
  return mad(mad(mad(mad(mad(mad(mad(0x1.3394fap-17f,
      x, 0x1.d3d6b8p-13f),
      x, -0x1.4ebb3ep-9f),
      x, 0x1.d158eep-7f),
      x, -0x1.ea405ap-5f),
      x, -0x1.3763dep0f),
      x, -0x1.e7531ep1f),
      x, 0x1.538a92p-2f);
}
double __erf_far_fit(double x) { // On [0.0000, 5.0000], to 2^-59.5.
  return mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(0x1.a9ff26149fdb8p-40,
      x, -0x1.70bd18d9fb29ep-35),
      x, 0x1.262cf6276bc17p-31),
      x, -0x1.1dadc2ac79c4dp-28),
      x, 0x1.737eb3ae64f3ep-26),
      x, -0x1.43eec129eaa99p-24),
      x, 0x1.2fe9c3b726c73p-23),
      x, 0x1.b7c84dfed51bcp-23),
      x, -0x1.8e9e05235ac43p-19),
      x, 0x1.d119febb8d61fp-17),
      x, -0x1.48acf256eebdfp-15),
      x, 0x1.3e03e6fd10e62p-15),
      x, 0x1.67040e286cd81p-12),
      x, -0x1.7603eab0b5e69p-9),
      x, 0x1.da5764ac226b1p-7),
      x, -0x1.eb31368945a0dp-5),
      x, -0x1.37627e9b5c576p0),
      x, -0x1.e75328fe78c57p1),
      x, 0x1.538a92cce4069p-2);
}

// erfc x = e^(-x^2) (1 + v P(v - 1/2)) / (1 + 2 x), v = x / (x + 2)
float __erfc_fit(float x) { // On [-0.5000, 0.3400], to 2^-26.9.
  return mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(0x1.b60ca4p-3f,
      x, 0x1.8af0ecp-4f),
      x, -0x1.19c43cp-2f),
      x, -0x1.ea559ep-3f),
      x, 0x1.21ff1ep-2f),
      x, 0x1.abcf34p-2f),
      x, -0x1.dd4214p-2f),
      x, -0x1.44e678p-1f),
      x, 0x1.a133fp0f),
      x, -0x1.7a9db4p0f),
      x, 0x1.1ba038p-1f);
}
double __erfc_fit(double x) { // On [-0.5000, 0.4340], to 2^-55.2.
  return mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(-0x1.2e665ba48eab8p-3,
      x, -0x1.e36ef704c4eddp-3),
      x, 0x1.d207dc361dacfp-4),
      x, 0x1.aea8a0c5d972p-2),
      x, 0x1.3d1892b8b8c05p-3),
      x, -0x1.12a778682a78p-2),
      x, -0x1.45a35ea286a49p-2),
      x, -0x1.6c45d8c048b36p-5),
      x, 0x1.c497a792dc6d7p-3),
      x, 0x1.e1dd5a810c514p-3),
      x, 0x1.f9067cb2c63fp-9),
      x, -0x1.c974ddc68521dp-3),
      x, -0x1.7e5a58f853584p-3),
      x, 0x1.65227e8589592p-4),
      x, 0x1.101c522998c71p-2),
      x, 0x1.41570a0d575bbp-4),
      x, -0x1.165f7b15c4c39p-2),
      x, -0x1.e56ac1300f975p-3),
      x, 0x1.1ffdbeead5957p-2),
      x, 0x1.aba6f99ddb9cfp-2),
      x, -0x1.dd15b0d39b46ep-2),
      x, -0x1.44e6292c9fd07p-1),
      x, 0x1.a133a8600a85p0),
      x, -0x1.7a9db38f9e6dcp0),
      x, 0x1.1ba03889de54ep-1);
}

// lgamma y = (y - 1/2) log y - y + log(2 pi) / 2 + P(y^-2) / y
float __stirling_fit(float x) { // On [0.0000, 0.0156], to 2^-33.8.
  return mad(mad(0x1.a9ca94p-11f,
      x, -0x1.6c296cp-9f),
      x, 0x1.555556p-4f);
}
double __stirling_fit(double x) { // On [0.0000, 0.0156], to 2^-64.5.
  return mad(mad(mad(mad(mad(mad(0x1.45fba1b6740c5p-8,
      x, -0x1.ee578f6f85d1dp-10),
      x, 0x1.b9203608900ffp-11),
      x, -0x1.381330cb695e8p-11),
      x, 0x1.a01a015cd658cp-11),
      x, -0x1.6c16c16c1088ep-9),
      x, 0x1.5555555555555p-4);
}

// lgamma(1 + x) = -x / 2 + x P(x)
float __lgamma1_fit(float x) { // On [-0.1875, 0.1875], to 2^-29.1.
  return mad(mad(mad(mad(mad(mad(mad(mad(-0x1.fec4acp-5f,
      x, 0x1.101512p-3f),
      x, -0x1.2f124ap-3f),
      x, 0x1.5ae3f8p-3f),
      x, -0x1.a88926p-3f),
      x, 0x1.15139p-2f),
      x, -0x1.9a4d84p-2f),
      x, 0x1.a51a66p-1f),
      x, -0x1.3c467ep-4f);
}
double __lgamma1_fit(double x) { // On [-0.1875, 0.1875], to 2^-56.5.
  return mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(0x1.9a11ba99fcf9p-5,
      x, -0x1.19a492a676814p-3),
      x, 0x1.06bcb9ba11d72p-4),
      x, -0x1.ccf40473e375ep-5),
      x, 0x1.2414912603847p-4),
      x, -0x1.3d7e978c5f4cep-4),
      x, 0x1.556fabef5970bp-4),
      x, -0x1.747a4d90bb005p-4),
      x, 0x1.9a01ca004fb03p-4),
      x, -0x1.c806bb54be6ffp-4),
      x, 0x1.010b36d56ac1fp-3),
      x, -0x1.2703a1879e388p-3),
      x, 0x1.5b40cb0fd0982p-3),
      x, -0x1.a8b9c17b0593bp-3),
      x, 0x1.151322ac7d99ap-2),
      x, -0x1.9a4d55beab191p-2),
      x, 0x1.a51a6625307d3p-1),
      x, -0x1.3c467e37db0c8p-4);
}

// lgamma(2 + x) = x / 2 + x P(x)
float __lgamma2_fit(float x) { // On [-0.1875, 0.1875], to 2^-29.2.
  return mad(mad(mad(mad(mad(mad(-0x1.acb222p-10f,
      x, 0x1.7b9b38p-9f),
      x, -0x1.e260c8p-8f),
      x, 0x1.5133fcp-6f),
      x, -0x1.13e064p-4f),
      x, 0x1.4a34ccp-2f),
      x, -0x1.3c467ep-4f);
}
double __lgamma2_fit(double x) { // On [-0.1875, 0.1875], to 2^-56.5.
  return mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(0x1.32600a6076112p-11,
      x, 0x1.a2b9703e8f186p-25),
      x, -0x1.57f08d19ace3cp-14),
      x, 0x1.5fddb0803bfd2p-16),
      x, -0x1.5b4743ed06e6dp-15),
      x, 0x1.a113553957e9bp-14),
      x, -0x1.d42af343d5a6ap-13),
      x, 0x1.0b36bc2100401p-11),
      x, -0x1.38ac4a18034a1p-10),
      x, 0x1.7add6ea632ec8p-9),
      x, -0x1.e404fc2860d6bp-8),
      x, 0x1.51322ac7d93bcp-6),
      x, -0x1.13e001a55722bp-4),
      x, 0x1.4a34cc4a60fa6p-2),
      x, -0x1.3c467e37db0c8p-4);
}

// 2 / pi in base 2^24.
__constant float __two_over_pi[] = {
  0xa2f983, 0x6e4e44, 0x1529fc, 0x2757d1, 0xf534dd, 0xc0db62, 0x95993c,
  0x439041, 0xfe5163, 0xabdebb, 0xc561b7, 0x246e3a, 0x424dd2, 0xe00649,
  0x2eea09, 0xd1921c, 0xfe1deb, 0x1cb129, 0xa73ee8, 0x8235f5, 0x2ebb44,
  0x84e99c, 0x7026b4, 0x5f7e41, 0x3991d6, 0x398353, 0x39f49c, 0x845f8b,
  0xbdf928, 0x3b1ff8, 0x97ffde, 0x05980f, 0xef2f11, 0x8b5a0a, 0x6d1f6d,
  0x367ecf, 0x27cb09, 0xb74f46, 0x3f669e, 0x5fea2d, 0x7527ba, 0xc7ebe5,
  0xf17b3d, 0x0739f7, 0x8a5292, 0xea6bfb, 0x5fb11f, 0x8d5d08, 0x560330,
};

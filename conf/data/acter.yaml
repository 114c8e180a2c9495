defaults:
  - base/by_domain@_here_
  - _self_

corpus:
  _target_: atedata.acter.Acter
  name: acter
  version: "1.5"
  licence: CC BY-NC-SA 4.0
  citation: Rigouts Terryn, Hoste and Lefever (2020), https://doi.org/10.1007/s10579-019-09453-9
  url: https://github.com/AylaRT/ACTER/archive/f05b09e985cad37eeaa8daa8b3f383197aa5324e.tar.gz
  mirror_path: AylaRT__ACTER/f05b09e985cad37eeaa8daa8b3f383197aa5324e.tar.gz
  sha256: 2aa3e38cd862a1423c7b090cec60af2af446d734e19850903fca2fcb84f5b108
  languages: [en, fr, nl]
  domains: {corp: corruption, equi: dressage, htfl: heart failure, wind: wind energy}
  golds: [ann, nes]
  reserved_domain: htfl

val: equi
test: htfl

// CUDA aligns its vectors more strictly than Brook does. Where that would move a struct's members,
// they become brks::Unaligned, so that streams and files keep their bytes.
#pragma once

#include "Frontend/Program.h"
#include "Migrate/TokenEditor.h"

#include "llvm/ADT/SetVector.h"

namespace brookc::migrate {

class StructLayouts {
public:
  explicit StructLayouts(const frontend::Program &program);

  bool hasUnaligned() const { return !unaligned.empty(); }
  /// Whether some struct has an unaligned member of this name.
  bool isUnaligned(llvm::StringRef member) const;

  void edit(TokenEditor &editor) const;
  /// Notes the types that change all the same, and host code's references to unaligned members.
  void noteHostCode(Notes &notes) const;

private:
  unsigned alignmentOf(clang::QualType type) const;
  void check(const clang::Decl &decl);
  bool canRelax(const clang::CXXRecordDecl &record) const;
  void relax(const clang::CXXRecordDecl &record);
  void noteReferences(Notes &notes) const;

  const frontend::Program &program;
  llvm::SetVector<const clang::FieldDecl *> unaligned;
  std::vector<const clang::CXXRecordDecl *> changed;
};

} // namespace brookc::migrate

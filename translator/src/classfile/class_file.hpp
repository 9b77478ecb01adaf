// The parts of a class file that translation needs (JVM specification, chapter 4).
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "classfile/constant_pool.hpp"

namespace bytelift::classfile {

enum Access : std::uint16_t {
    kPublic = 0x1,
    kPrivate = 0x2,
    kProtected = 0x4,
    kStatic = 0x8,
    kFinal = 0x10,
    kSynchronized = 0x20,
    kBridge = 0x40,
    kVolatile = 0x40,
    kNative = 0x100,
    kInterface = 0x200,
    kAbstract = 0x400,
    kSynthetic = 0x1000,
};

struct Annotation {
    std::string descriptor;
    std::optional<int> intValue;
};

class ClassFile;

/// A field or a method.
struct Member {
    const ClassFile* owner = nullptr;
    int access = 0;
    std::string name;
    std::string descriptor;
    std::vector<Annotation> annotations;
    Bytes code;  ///< The Code attribute, which is parsed only if the method is reached.

    [[nodiscard]] bool is(Access flag) const { return (access & flag) != 0; }
};

struct Bootstrap {
    MethodHandle method;
    std::vector<int> arguments;  ///< Indices into the constant pool.
};

/// Members point back at their class, so it stays where it is.
class ClassFile {
public:
    explicit ClassFile(std::vector<std::uint8_t> bytes);
    ClassFile(const ClassFile&) = delete;
    ClassFile& operator=(const ClassFile&) = delete;

    [[nodiscard]] const Member* findField(const std::string& fieldName, const std::string& descriptor) const;
    [[nodiscard]] const Member* findMethod(const std::string& methodName, const std::string& descriptor) const;
    [[nodiscard]] bool is(Access flag) const { return (access & flag) != 0; }

    ConstantPool pool;
    int access = 0;
    std::string name;
    std::string superName;
    std::string sourceFile;
    std::vector<std::string> interfaces;
    std::vector<Member> fields;
    std::vector<Member> methods;
    std::vector<Annotation> annotations;
    std::vector<Bootstrap> bootstraps;
    std::map<std::string, Bytes> attributes;

private:
    std::vector<Member> readMembers(ByteReader& reader) const;
    void readBootstraps(ByteReader& reader);

    std::vector<std::uint8_t> bytes_;
};

/// Calls `visit(name, reader)` for each attribute in the table at `reader`.
template <typename Visit>
void readAttributes(ByteReader& reader, const ConstantPool& pool, Visit visit) {
    for (int left = reader.u2(); left > 0; --left) {
        const std::string name = pool.utf8(reader.u2());
        ByteReader contents(reader.take(reader.u4()));
        visit(name, contents);
    }
}

}  // namespace bytelift::classfile

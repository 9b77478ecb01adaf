// Writes small classes in place of those that only exist at run time. Their methods have no branches.
#pragma once

#include <map>

#include "classpath/files.hpp"
#include "flow/method_flow.hpp"

namespace bytelift::check {

class ClassWriter {
public:
    ClassWriter(const std::string& name, const std::string& superName, const std::vector<std::string>& interfaces);

    void addField(int access, const std::string& name, const std::string& descriptor);

    // These add instructions to the method that is being written.
    void load(const std::string& type, int slot);
    void getField(const MemberRef& field);
    void getStatic(const MemberRef& field);
    void invokeStatic(const MemberRef& method);
    void invokeInterface(const MemberRef& method);
    void makeLambda(const LambdaFactory& lambda);
    void convertIntTo(const std::string& type);
    /// Returns what is on the stack, if the descriptor has a result, and adds the method.
    void endMethod(const std::string& name, const std::string& descriptor);

    classpath::Bytes finish();

private:
    int constant(classfile::Tag tag, const std::string& payload);
    int text(const std::string& value);
    int classConstant(const std::string& name);
    int nameAndType(const std::string& name, const std::string& descriptor);
    int member(classfile::Tag tag, const MemberRef& named);
    int handle(const classfile::MethodHandle& target);
    int methodType(const std::string& descriptor);

    struct Table {
        int count = 0;
        std::string bytes;

        int add(const std::string& item);
        [[nodiscard]] std::string withCount(int extra = 0) const;
    };
    std::map<std::string, int> constants_;
    Table pool_;
    Table fields_;
    Table methods_;
    Table bootstraps_;
    std::string hierarchy_;
    std::string code_;
};

}  // namespace bytelift::check

#include "opencl/emitter.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "ir/view_questions.hpp"
#include "opencl/failure_record.hpp"
#include "opencl/statements.hpp"

namespace bytelift::opencl {
namespace {

using ir::Op;
using ir::Value;

/// The last step of a path, as the source spells it.
std::string shortName(std::string_view path) {
    const bool isElement = path.ends_with("[*]");
    while (path.ends_with("[*]")) path.remove_suffix(3);
    path.remove_prefix(path.find_last_of(".#") + 1);
    constexpr std::string_view kCaptured = "val$";
    if (path.starts_with(kCaptured)) path.remove_prefix(kCaptured.size());
    std::string name(path.substr(0, path.find("_$")));
    std::ranges::replace(name, '$', '.');
    return (name.empty() ? "scratch" : name) + (isElement ? ".rows" : "");
}

std::string inputName(const KernelInterface& kernel, const Input& input) {
    const std::string name = shortName(pathText(kernel.paths, input.path));
    switch (input.kind) {
    case Input::Kind::Length:
        return name + (input.dimension == 0 ? ".length" : fmt::format(".length{}", input.dimension));
    case Input::Kind::Capacity: return name + ".capacity";
    case Input::Kind::View: return fmt::format("{}.{}", name, ir::nameOfQuestion(input));
    case Input::Kind::IsNull: return name + ".isNull";
    case Input::Kind::FirstElement: return name + ".first";
    case Input::Kind::Handle: return name + ".handle";
    case Input::Kind::FirstPass: return "first.pass";
    default: return name;
    }
}

/// The translator makes up the names of the others.
bool hasJavaName(Buffer::Kind kind) {
    using Kind = Buffer::Kind;
    return kind == Kind::Array || kind == Kind::Grid || kind == Kind::Rows || kind == Kind::Direct ||
           kind == Kind::StaticField || kind == Kind::Column;
}

class Emitter {
public:
    Emitter(const ir::Module& module, const VariantSpec& variant, const Target& target, BarrierStyle style)
        : module_(module),
          interface_(module.interface),
          kernel_(module.kernel),
          variant_(variant),
          style_(style),
          symbols_{target} {
        symbols_.constantMemory = variant.constantMemory;
        symbols_.isWindowed = variant.windowed;
        symbols_.isAloneInGroup = variant.schedule.runsGroups;
        for (const ir::Memory& memory : module.memories) {
            std::string name = shortName(memory.buffer.name);
            if (memory.kind == ir::Memory::Kind::Staged) name += ".tile";
            if (memory.kind == ir::Memory::Kind::Buffer && !hasJavaName(memory.buffer.kind))
                std::ranges::replace(name, '_', '.');
            symbols_.memories.push_back(symbols_.names.fresh(name));
            symbols_.pointerTypes.push_back(memory.kind == ir::Memory::Kind::Buffer
                                                ? pointerType(interface_.buffers[bufferNames_.size()])
                                                : fmt::format("private {}*", storageType(memory.buffer.element)));
            if (memory.kind == ir::Memory::Kind::Buffer) bufferNames_.push_back(symbols_.memories.back());
        }
        for (std::size_t index = 0; variant.windowed && index < bufferNames_.size(); ++index) {
            if (interface_.buffers[index].space != Buffer::Space::Local)
                windows_.emplace_back(bufferNames_[index], interface_.packsWindows()
                                                               ? fmt::format("packed_windows[{}]", windows_.size())
                                                               : symbols_.names.fresh(bufferNames_[index] + ".window"));
        }
        for (const Input& input : interface_.inputs)
            symbols_.inputs.push_back(symbols_.names.fresh(inputName(interface_, input)));
        for (const ir::Function& function : module.functions)
            symbols_.functions.push_back(symbols_.names.fresh("java." + function.name));
        int maskedAccesses = 0;
        ir::forEachNode(kernel_, kernel_.body, [&](Value value) {
            const ir::Node& node = kernel_[value];
            const Value mask = ir::isAccess(node.op) ? ir::Access(node).predicate : Value{};
            maskedAccesses += mask && kernel_[mask].lanes > 1 ? 1 : 0;
            const bool ordersBuffers = interface_.hasBarriers || (node.immediate & ir::kGlobalFence) != 0;
            failures_ += ir::mayFail(node.op) || node.op == Op::Report ? 1 : 0;
            const bool isUsersAtomic =
                node.op == Op::Atomic && module.memories[node.memory].buffer.kind != Buffer::Kind::HandOverMarks;
            sharesWrites_ =
                sharesWrites_ || (node.op == Op::Barrier && ordersBuffers) || isUsersAtomic || node.op == Op::Print;
        });
        constexpr int kManyMaskedAccesses = 32;
        symbols_.hasManyMaskedAccesses = maskedAccesses > kManyMaskedAccesses;
        // Inlining record_failure at each of many checks would double the build time.
        constexpr int kManyFailures = 100;
        if (failures_ > kManyFailures) symbols_.helpers.useFailure(true);
    }

    std::string emit() {
        // The helpers are known only once the code has been written.
        std::string code = functions();
        const std::string kernel = kernelFunction();
        code += symbols_.subroutines + kernel;
        const std::string& helpers = symbols_.helpers.definitions();
        return header() + "\n" + helpers + (helpers.empty() ? "" : "\n") + code;
    }

private:
    [[nodiscard]] std::string header() const {
        std::string text = fmt::format("// {}, translated by Bytelift\n#pragma OPENCL FP_CONTRACT {}\n",
                                       commentFrom(kernel_.name), interface_.fastMath ? "ON" : "OFF");
        if (interface_.fastMath) text += "#if __clang_major__ >= 11\n#pragma clang fp reassociate(on)\n#endif\n";
        const auto holdsDoubles = [](const Buffer& buffer) { return buffer.element == Primitive::Double; };
        if (interface_.needs.doubles || std::ranges::any_of(interface_.buffers, holdsDoubles))
            text += "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n";
        if (interface_.needs.longAtomics && !symbols_.target.lacksLongAtomics)
            text += "#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable\n";
        for (std::size_t at = 0; at < module_.memories.size(); ++at) {
            const ir::Memory& memory = module_.memories[at];
            if (memory.kind != ir::Memory::Kind::Table) continue;
            text += fmt::format("constant {} {}[] = {{{}{}0}};\n", storageType(memory.buffer.element),
                                symbols_.memories[at], fmt::join(memory.table, ", "), memory.table.empty() ? "" : ", ");
        }
        return text;
    }

    std::string functions() {
        std::vector<bool> isCalled(module_.functions.size());
        const auto noteCalls = [&](const ir::Function& caller) {
            ir::forEachNode(caller, caller.body, [&](Value value) {
                if (caller[value].op == Op::Call) isCalled[caller[value].immediate] = true;
            });
        };
        noteCalls(kernel_);
        std::string text;
        for (auto at = std::ssize(isCalled) - 1; at >= 0; --at) {
            if (!isCalled[at]) continue;
            noteCalls(module_.functions[at]);
            text.insert(0, function(module_.functions[at], symbols_.functions[at]));
        }
        return text;
    }

    std::string function(const ir::Function& function, const std::string& name) {
        const Names outerNames = symbols_.names;
        Expressions expressions(module_, function, symbols_);
        std::vector<std::string> parameters;
        for (const Value parameter : function.parameters)
            parameters.push_back(
                fmt::format("{} {}", ir::nameOf(function[parameter].type), expressions.variable(parameter)));
        const std::string body = writeBody(module_, function, symbols_, expressions, BarrierStyle::Plain);
        symbols_.names = outerNames;
        return fmt::format("{}{} {}({}) {{\n{}}}\n\n", attributesOf(function), ir::nameOf(function.resultType), name,
                           fmt::join(parameters, ", "), body);
    }

    [[nodiscard]] std::string_view changingQualifier() const {
        return symbols_.target.hasVolatileMemory && interface_.hasBarriers && !symbols_.isAloneInGroup ? "volatile "
                                                                                                       : "";
    }

    [[nodiscard]] std::string pointerType(const Buffer& buffer) const {
        const bool isConstant = buffer.space == Buffer::Space::Constant && symbols_.constantMemory;
        const char* space = buffer.space == Buffer::Space::Local ? "local"
                            : isConstant                         ? "constant"
                            : buffer.mayWrite                    ? "global"
                                                                 : "global const";
        return fmt::format("{}{} {}*", buffer.mayWrite ? changingQualifier() : "", space, storageType(buffer.element));
    }

    [[nodiscard]] std::string bufferParameter(int index) const {
        const Buffer& buffer = interface_.buffers[index];
        // With restrict, a compiler may move an access across the barrier or atomic that orders it for other items.
        const bool mayAlias = buffer.mayWrite && (sharesWrites_ || symbols_.target.restrictsOnlyReadMemory);
        return fmt::format("{}{} {}", pointerType(buffer), mayAlias ? "" : " restrict", bufferNames_[index]);
    }

    [[nodiscard]] std::string_view inputType(int index) const {
        return ir::nameOf(ir::computationalType(interface_.inputs[index].type));
    }

    [[nodiscard]] std::string parameter(const Argument& argument) const {
        switch (argument.kind) {
        case Argument::Kind::Input:
            return fmt::format("{} {}", inputType(argument.index), symbols_.inputs[argument.index]);
        case Argument::Kind::PackedInputs: return "global const long* restrict packed_inputs";
        case Argument::Kind::Buffer: return bufferParameter(argument.index);
        case Argument::Kind::GlobalSize: return fmt::format("int global_size{}", argument.index);
        case Argument::Kind::Pass: return "int pass_id";
        default: return "volatile global int* failure_record";
        }
    }

    /// Only a failure or hand-over in an earlier launch pass counts, so that all items of a group decide alike.
    [[nodiscard]] std::string endedInEarlierLaunchPass() const {
        std::vector<std::string> tests;
        const auto test = [&](std::string_view record, int passPlusOne) {
            tests.push_back(fmt::format("(pass_id > 0 && (uint)({}[{}] - 1) < (uint)pass_id)", record, passPlusOne));
        };
        if (failures_ > 0) test("failure_record", kFailedPassSlot);
        for (std::size_t index = 0; index < bufferNames_.size(); ++index) {
            if (interface_.buffers[index].kind == Buffer::Kind::HandOverRecord)
                test(bufferNames_[index], HandOvers::kPassPlusOne);
        }
        return fmt::format("{}", fmt::join(tests, " || "));
    }

    /// Decides whether a work item runs at all. Barriers are never returned past.
    [[nodiscard]] std::string start() const {
        std::vector<std::string_view> reasons;
        if (symbols_.target.barriersMustNotBeSkipped && interface_.usesGroup) reasons.push_back(kNeverInGroup);
        const std::string ended = endedInEarlierLaunchPass();
        if (!ended.empty()) reasons.emplace_back(ended);
        const std::string staysOut = fmt::format("{}", fmt::join(reasons, " || "));
        switch (style_) {
        case BarrierStyle::Unskipped: return fmt::format("    int skip_to = {};\n", ended.empty() ? "0" : ended);
        case BarrierStyle::Rendezvous:
            return fmt::format("    {}int resume_at = {}0;\n",
                               symbols_.target.hasVolatileResumePoint ? "volatile " : "",
                               reasons.empty() ? "" : staysOut + " ? -1 : ");
        default: return reasons.empty() ? "" : fmt::format("    if ({}) return;\n", staysOut);
        }
    }

    /// An array that may be kept in registers starts at zero for the same reason as a variable does.
    [[nodiscard]] bool startsAtZero(const ir::Memory& scratch) const {
        constexpr int kRegisters = 256;
        return style_ == BarrierStyle::Rendezvous && symbols_.target.zeroesVariables && scratch.length > 0 &&
               scratch.length <= kRegisters;
    }

    std::string prologue() {
        std::string text;
        if (style_ == BarrierStyle::Rendezvous) text += "    local uint group_failed[2], last_busy_round[2];\n";
        if (style_ == BarrierStyle::Voted) text += "    local uint group_failed[2];\n";
        if (!interface_.usesGroup && variant_.schedule.isAsWritten && !variant_.isUnpadded)
            text +=
                "    if (get_global_id(0) >= global_size0 || get_global_id(1) >= global_size1 || get_global_id(2) >= "
                "global_size2) return;\n";
        text += start();
        if (style_ == BarrierStyle::Rendezvous || style_ == BarrierStyle::Voted ||
            std::ranges::any_of(module_.memories, &ir::Memory::isLocal)) {
            text += fmt::format(
                "    int item_in_group = ({0}(2) * get_local_size(1) + {0}(1)) * get_local_size(0) + {0}(0);\n"
                "    int items_in_group = get_local_size(0) * get_local_size(1) * get_local_size(2);\n",
                symbols_.helpers.useLocalId(symbols_.target.guardsMixedCounters));
        }
        for (const auto& [buffer, start] : windows_) text += fmt::format("    {} -= {};\n", buffer, start);
        const bool isPacked =
            std::ranges::count(interface_.arguments, Argument::Kind::PackedInputs, &Argument::kind) > 0;
        for (int index = 0; isPacked && index < std::ssize(interface_.inputs); ++index) {
            const char* cut = byteSize(interface_.inputs[index].type) < 8 ? "(int)" : "";
            text += fmt::format("    {0} {1} = as_{0}({2}packed_inputs[{3}]);\n", inputType(index),
                                symbols_.inputs[index], cut, index);
        }
        for (std::size_t at = 0; at < module_.memories.size(); ++at) {
            const ir::Memory& memory = module_.memories[at];
            if (memory.kind == ir::Memory::Kind::Private)
                text += fmt::format("    {}{} {}[{}]{};\n", changingQualifier(), storageType(memory.buffer.element),
                                    symbols_.memories[at], memory.length, startsAtZero(memory) ? " = {0}" : "");
            if (memory.kind == ir::Memory::Kind::Private && memory.length > 0 && symbols_.target.touchesPrivateArrays)
                text += fmt::format(
                    "    {0} = 0; {0} = 0;\n",
                    fmt::format("*(volatile {}*){}", storageType(memory.buffer.element), symbols_.memories[at]));
            if (memory.kind == ir::Memory::Kind::Staged)
                text += fmt::format("    local {} {}[{}] __attribute__((aligned(16)));\n",
                                    storageType(memory.buffer.element), symbols_.memories[at], memory.length);
        }
        return text;
    }

    std::string kernelFunction() {
        const std::optional<std::array<int, 3>> group = variant_.schedule.requiredGroup();
        std::vector<std::string> parameters;
        for (const Argument& argument : interface_.arguments) parameters.push_back(parameter(argument));
        if (interface_.packsWindows() && !windows_.empty()) {
            parameters.emplace_back("global const long* restrict packed_windows");
        } else {
            for (const auto& [buffer, start] : windows_) parameters.push_back("long " + start);
        }
        Expressions expressions(module_, kernel_, symbols_);
        std::string attribute =
            group ? fmt::format("__attribute__((reqd_work_group_size({})))\n", fmt::join(*group, ", ")) : "";
        if (symbols_.target.forbidsVectorizing) attribute += "__attribute__((intel_vec_len_hint(1)))\n";
        const std::string opening = prologue();
        return fmt::format("{}kernel void {}(\n        {}) {{\n{}{}}}\n", attribute, interface_.functionName,
                           fmt::join(parameters, ",\n        "), opening,
                           writeBody(module_, kernel_, symbols_, expressions, style_));
    }

    const ir::Module& module_;
    const KernelInterface& interface_;
    const ir::Function& kernel_;
    const VariantSpec& variant_;
    const BarrierStyle style_;
    Symbols symbols_;
    std::vector<std::string> bufferNames_;
    std::vector<std::pair<std::string, std::string>> windows_;  ///< Each buffer, and the first index that it holds.
    int failures_ = 0;
    bool sharesWrites_ = false;
};

}  // namespace

std::string emit(const ir::Module& module, const VariantSpec& variant, const Target& target, BarrierStyle style) {
    return Emitter(module, variant, target, style).emit();
}

}  // namespace bytelift::opencl

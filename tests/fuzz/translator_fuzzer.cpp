// Any class is either translated to inert OpenCL C, or refused with a diagnostic that does not blame the translator.
//
// An input is a class file. Its minor version, which the translator ignores, picks the entry method and a schedule.
// The classes that it names come from the class path in BYTELIFT_FUZZ_CLASSES.
#include <algorithm>
#include <cstdlib>
#include <map>
#include <random>
#include <set>

#include "bytelift/internal/compiler.hpp"
#include "bytelift/internal/cost_model.hpp"
#include "bytelift/translator/translator.hpp"
#include "classfile/code.hpp"
#include "classpath/class_path.hpp"
#include "libzip.hpp"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t maxSize);

using namespace bytelift;

namespace {

constexpr std::size_t kScheduleByte = 4;
constexpr std::size_t kEntryByte = 5;
constexpr std::size_t kCodeHeaderBytes = 8;

class Surroundings : public ClassSource {
public:
    Surroundings(std::string name, classpath::Bytes bytes) : name_(std::move(name)), bytes_(std::move(bytes)) {}

    std::optional<classpath::Bytes> find(const std::string& name) override {
        static classpath::ClassPath classPath = openClassPath();
        static std::map<std::string, classpath::Bytes> found;
        if (name == name_) return bytes_;
        if (const auto known = found.find(name); known != found.end()) return known->second;
        std::optional<classpath::Bytes> bytes = classPath.find(name);
        if (bytes) found[name] = *bytes;
        return bytes;
    }

private:
    static classpath::ClassPath openClassPath() {
        const char* list = std::getenv("BYTELIFT_FUZZ_CLASSES");
        if (list == nullptr) throw std::logic_error("set BYTELIFT_FUZZ_CLASSES to a class path");
        constexpr int kRelease = 17;
        classpath::ClassPath classPath(cli::libzip(), kRelease);
        classPath.appendList(list);
        return classPath;
    }

    std::string name_;
    classpath::Bytes bytes_;
};

/// Counts from the last method, because constructors come first and make dull entries.
const classfile::Member* entryOf(const classfile::ClassFile& type, std::uint8_t choice) {
    return type.methods.empty() ? nullptr : &type.methods[type.methods.size() - 1 - choice % type.methods.size()];
}

void requireInert(std::string source) {
    // The only strings are in the helpers' instructions for NVIDIA.
    for (const std::string_view own :
         {R"(("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(estimate) : "f"(a)))",
          R"(("rcp.approx.ftz.f32 %0, %1;" : "=f"(estimate) : "f"(root)))", R"(("" : "+r"(a)))"}) {
        if (const std::size_t at = source.find(own); at != std::string::npos) source.erase(at, own.size());
    }
    const auto isInert = [](char c) { return c == '\n' || (c >= ' ' && c <= '~' && c != '"' && c != '\\'); };
    if (!std::ranges::all_of(source, isInert) || source.find("??") != std::string::npos)
        throw std::logic_error("the source has a character that it should not:\n" + source);
}

/// The variants that a CPU and a GPU would run if every input were the same number: the first choice, and the one of
/// the other kinds that `choice` picks, since all of them would make a run too slow.
void emitVariants(const Translation& translation, std::size_t choice) {
    const KernelInterface& kernel = translation.interface();
    std::vector<std::int64_t> inputs;
    for (const Input& input : kernel.inputs) {
        const bool isLength = input.kind == Input::Kind::Length || input.kind == Input::Kind::Capacity;
        inputs.push_back(isLength ? 1 << 30 : input.type == Primitive::Boolean ? 0 : 64);
    }
    const LaunchShape shape{.globalSize = {512, 512, 1}};
    const Footprint footprint = evaluateFootprint(kernel, shape, inputs);
    const Nests nests = kernel.compiler->nests(footprint.proved);
    const LaunchSizes sizes = measureLaunch(kernel, nests, footprint, shape, inputs);
    requireInert(translation.openCl({}));
    for (const DeviceCosts& device : {DeviceCosts{.isCpu = true, .computeUnits = 8}, DeviceCosts{.computeUnits = 80}}) {
        Target target(device.isCpu ? Driver{Driver::Kind::Pocl, 5} : Driver{});
        target.hasAlignedBuffers = !device.isCpu;
        const std::vector<Schedule> kinds = shortlist(rankSchedules(nests, sizes, device), device, true);
        for (const std::size_t nth : std::set<std::size_t>{0, choice % kinds.size()})
            requireInert(kernel.compiler->openCl({.proved = footprint.proved, .schedule = kinds[nth]}, target));
    }
}

/// Changes a few instructions of the entry method, or of another, and leaves the rest of the file readable.
bool mutateCode(std::span<std::uint8_t> file, std::minstd_rand& random) {
    const classfile::ClassFile type({file.begin(), file.end()});
    if (random() % 8 == 0) file[kScheduleByte] = static_cast<std::uint8_t>(random());
    if (random() % 8 == 0) file[kEntryByte] = static_cast<std::uint8_t>(random());
    const classfile::Member* method = entryOf(type, random() % 4 == 0 ? random() % 256 : file[kEntryByte]);
    if (method == nullptr || method->code.empty()) return false;
    const std::vector<classfile::Instruction> instructions = classfile::decode(*method).instructions;
    if (instructions.size() < 2) return false;
    const auto attribute = std::search(file.begin(), file.end(), method->code.begin(), method->code.end());
    const std::span code = file.subspan(attribute - file.begin() + kCodeHeaderBytes);
    const auto bytesOf = [&](std::size_t at) {
        return code.subspan(instructions[at].pc, instructions[at + 1].pc - instructions[at].pc);
    };
    const std::size_t chosen = random() % (instructions.size() - 1);
    const std::span target = bytesOf(chosen);
    switch (random() % 4) {
    case 0:  // Opcodes that are near each other mostly take the same operands.
        target[0] = static_cast<std::uint8_t>(target[0] + random() % 9 - 4);
        break;
    case 1: target.back() = static_cast<std::uint8_t>(target.back() + random() % 17 - 8); break;
    case 2: LLVMFuzzerMutate(target.data(), target.size(), target.size()); break;
    default:  // Another instruction of the same kind keeps the code nearly well-typed.
        for (std::size_t step = random(), left = instructions.size(); left > 0; --left, ++step) {
            const std::size_t other = step % (instructions.size() - 1);
            const std::span donor = bytesOf(other);
            if (instructions[other].opcode == instructions[chosen].opcode && donor.size() == target.size() &&
                !std::ranges::equal(donor, target)) {
                std::ranges::copy(donor, target.begin());
                break;
            }
        }
    }
    return true;
}

}  // namespace

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t maxSize,
                                               unsigned seed) {
    std::minstd_rand random(seed);
    try {
        if (random() % 5 != 0 && mutateCode({data, size}, random)) return size;
    } catch (const TranslationError&) {
        return LLVMFuzzerMutate(data, size, maxSize);
    }
    // A change of length seldom leaves a class file.
    const std::size_t start = size == 0 ? 0 : random() % size;
    const std::size_t length = std::min<std::size_t>(size - start, 1 + random() % 8);
    if (length == 0) return LLVMFuzzerMutate(data, size, maxSize);
    LLVMFuzzerMutate(data + start, length, length);
    return size;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    try {
        const classfile::ClassFile type({data, data + size});
        const classfile::Member* entry = entryOf(type, data[kEntryByte]);
        if (entry == nullptr) return 0;
        Surroundings classes(type.name, {data, data + size});
        emitVariants(translate({.className = type.name, .entry = entry->name + entry->descriptor}, classes),
                     data[kScheduleByte]);
    } catch (const TranslationError& error) {
        if (error.diagnostic().kind == Diagnostic::Kind::Internal) throw;
    }
    return 0;
}

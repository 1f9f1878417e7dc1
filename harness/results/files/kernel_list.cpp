#include "harness/results/files/kernel_list.hpp"

#include <algorithm>
#include <cstring>
#include <fstream>

#include "harness/model/text/json_file.hpp"
#include "harness/model/text/names.hpp"
#include "harness/results/files/text_lines.hpp"

namespace cuconform {
namespace {

std::string kernel_list_text(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  if (!stream) refuse("cannot be read: {}", std::strerror(errno));
  if (is_directory(file)) refuse("is a folder; name a file in it");
  std::string text;
  // In pieces, so that a wrong file of any size is refused at its start.
  for (std::string piece(1 << 16, ' ');
       stream.read(piece.data(), std::ssize(piece)).gcount() > 0;) {
    const std::string_view got(piece.data(), stream.gcount());
    if (got.find('\0') != std::string_view::npos)
      refuse("is binary or in UTF-16; save it as text in UTF-8");
    text += got;
  }
  return text.starts_with("\xef\xbb\xbf") ? text.substr(3) : text;
}

bool is_demangled(std::string_view name) {
  return name.find_first_of("(<") != std::string_view::npos;
}

bool could_name_a_kernel(std::string_view name) {
  return is_demangled(name) || std::ranges::all_of(name, [](unsigned char c) {
           return std::isalnum(c) != 0 || c == '_' || c == '$' || c == '.';
         });
}

// A demangled name has spaces and commas of its own, so only a tab or quotes can set it apart.
Cells kernel_cells(const TextLine& line) {
  const std::string_view separators =
      is_demangled(line.text) && !line.text.starts_with('"') ? "\t" : "\t;, ";
  Cells cells = line.cells('\t');
  for (const char separator : separators)
    if (cells.size() == 1 && line.cells(separator).size() > 1) cells = line.cells(separator);
  std::erase(cells, "");
  return cells;
}

bool is_heading(const Cells& cells) {
  return !cells.empty() && has_name({"name", "kernel", "kernels", "kernel_name"}, cells[0]);
}

// Words, where a row would have a name and a separator.
bool starts_with_words(const TextLine& line) {
  return !is_demangled(line.text) &&
         trimmed(line.text.substr(0, line.text.find_first_of("\t;,"))).find(' ') !=
             std::string_view::npos;
}

// A title stands above the heading, or is in words where the next row is not.
TextLines after_any_title(std::string_view text) {
  TextLines rest(text);
  const auto first = rest.next();
  const auto second = TextLines(rest).next();
  const bool is_title = first && second && first->text.find(".so") == std::string_view::npos &&
                        (is_heading(kernel_cells(*second)) ||
                         (starts_with_words(*first) && !starts_with_words(*second)));
  return is_title ? rest : TextLines(text);
}

std::set<Kernel> kernels_in_lines(std::string_view text) {
  std::set<Kernel> kernels;
  for (TextLines lines = after_any_title(text); const auto line = lines.next();) {
    Cells cells = kernel_cells(*line);
    if (cells.empty()) continue;
    const auto is_a_number = [](const std::string& cell) {
      return cell.find_first_not_of("0123456789.") == std::string::npos;
    };
    if (cells.size() > 2 || !could_name_a_kernel(cells[0]) ||
        std::ranges::any_of(cells, is_a_number))
      line->fail(
          "expected a kernel's name and perhaps its owner, found {}; remove any title and other "
          "columns",
          excerpt(line->text));
    if (is_heading(cells)) continue;
    cells.resize(2);
    kernels.insert({cells[0], cells[1]});
  }
  return kernels;
}

std::set<Kernel> kernels_in_json(const JsonNode& root) {
  if (!root.find("kernels") && root.find("calls"))
    root.fail(
        "it lists a program's calls, and `coverage` needs a list of its kernels. To list those "
        "that these calls launch, give `coverage --kernels` a run of `run --workload FILE "
        "--kernels`");
  std::set<Kernel> kernels;
  for (const JsonNode& item : root.at("kernels").items()) {
    if (!item.is_object()) {
      kernels.insert({item.text()});
      continue;
    }
    const auto owner = item.find("owner");
    kernels.insert({item.at("name").text(), owner && owner->dump() != "null" ? owner->text() : ""});
  }
  return kernels;
}

}  // namespace

std::set<Kernel> read_kernel_list(const std::filesystem::path& file) {
  try {
    const std::string text = kernel_list_text(file);
    const std::size_t first = text.find_first_not_of(" \t\r\n");
    // A table may begin with a comment.
    if (first == std::string::npos || !std::strchr("{[/", text[first]))
      return kernels_in_lines(text);
  } catch (const UsageError& cause) {
    refuse("{}: {}", file.string(), cause.what());
  }
  return kernels_in_json(JsonNode::read(file));
}

}  // namespace cuconform
